// A searchable list, as Pi's own selectors look.
import { DynamicBorder, type ExtensionUIContext, getSelectListTheme } from "@earendil-works/pi-coding-agent";
import {
  type Component,
  fuzzyFilter,
  Input,
  type SelectItem,
  SelectList,
  truncateToWidth,
} from "@earendil-works/pi-tui";

/** Resolves to the chosen row's value, or to `copy` on Pi's key for copying. */
export function pick(
  ui: ExtensionUIContext,
  title: string,
  rows: SelectItem[],
  copy: string,
): Promise<string | undefined> {
  return ui.custom<string | undefined>((tui, theme, keys, done): Component => {
    const input = new Input();
    input.focused = true;
    const border = new DynamicBorder((text) => theme.fg("border", text));
    const filtered = (): SelectList => {
      const matches = fuzzyFilter(rows, input.getValue(), ({ label, description }) => `${label} ${description ?? ""}`);
      const listTheme = { ...getSelectListTheme(), noMatch: () => theme.fg("muted", "  Nothing matches") };
      const made = new SelectList(matches, Math.max(1, Math.min(12, tui.terminal.rows - 12)), listTheme, {
        minPrimaryColumnWidth: 12,
        maxPrimaryColumnWidth: Math.floor(tui.terminal.columns * 0.55),
      });
      made.onSelect = ({ value }): void => done(value);
      made.onCancel = (): void => done(undefined);
      return made;
    };
    let list = filtered();
    const hints = (
      [
        ["tui.select.confirm", "open"],
        ["app.message.copy", "copy as Markdown"],
        ["tui.select.cancel", "close"],
      ] as const
    ).map(([id, does]) => `${theme.fg("dim", keys.getKeys(id)[0] ?? "")} ${theme.fg("muted", does)}`);
    return {
      render: (width) =>
        [
          ...border.render(width),
          ` ${theme.bold(title)}`,
          ...input.render(width),
          ...list.render(width),
          "",
          ` ${hints.join("  ")}`,
          ...border.render(width),
        ].map((line) => truncateToWidth(line, width, "…")),
      invalidate: () => {},
      handleInput(data) {
        const listKeys = ["up", "down", "pageUp", "pageDown", "confirm", "cancel"] as const;
        if (keys.matches(data, "app.message.copy")) done(copy);
        else if (listKeys.some((name) => keys.matches(data, `tui.select.${name}`))) list.handleInput(data);
        else {
          input.handleInput(data);
          list = filtered();
        }
        tui.requestRender();
      },
    };
  });
}
