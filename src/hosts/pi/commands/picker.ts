// Choosing from a list: a searchable one in the terminal, and the host's dialog elsewhere.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type List, Picker } from "../../../ui/terminal/picker.ts";

export async function pick<Value>(ctx: ExtensionContext, list: List<Value>): Promise<Value | undefined> {
  if (ctx.mode === "tui")
    return ctx.ui.custom<Value | undefined>((tui, theme, keys, done) => new Picker(list, tui, theme, keys, done));
  const values = list.values();
  const texts = values.map((value, index) => {
    const { group, label, description, details = [] } = list.row(value);
    return `${index + 1}. ${[label, description, ...details, group].filter(Boolean).join(" — ")}`;
  });
  return values[texts.indexOf((await ctx.ui.select(list.title, texts)) ?? "")];
}
