// Choosing from a list: a searchable one in the terminal, and the host's dialog elsewhere.

import { type List, Picker } from "../../../ui/terminal/picker.ts";
import type { Runtime } from "../runtime.ts";

export async function pick<Value>({ ctx, dialogs }: Runtime, list: List<Value>): Promise<Value | undefined> {
  if (ctx.mode === "tui")
    return dialogs.ui.custom<Value | undefined>((tui, theme, keys, done) => new Picker(list, tui, theme, keys, done));
  const values = list.values();
  const texts = values.map((value, index) => {
    const { group, label, description, details = [] } = list.row(value);
    return `${index + 1}. ${[label, description, ...details, group].filter(Boolean).join(" — ")}`;
  });
  return values[texts.indexOf((await dialogs.ui.select(list.title, texts)) ?? "")];
}
