import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { SURFACE_SETTINGS } from "../../../../core/surface-settings.ts";
import { WORDS } from "../../../../core/words.ts";
import type { Page } from "../state/page.ts";
import { Icon } from "./icons.tsx";

interface DialogProps {
  page: Page;
  label: string;
  kind: string;
  children: ComponentChildren;
}

function Dialog({ page, label, kind, children }: DialogProps): JSX.Element {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    ref.current?.showModal();
    ref.current?.querySelector<HTMLElement>(":checked")?.focus();
  }, []);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Esc does for the keyboard what a click on the backdrop does
    <dialog
      ref={ref}
      class={kind}
      aria-label={label}
      onClose={() => page.show({ dialog: undefined })}
      onClick={(event) => event.target === ref.current && ref.current?.close()}
    >
      <form method="dialog">{children}</form>
    </dialog>
  );
}

export function CancelDialog({ page }: { page: Page }): JSX.Element {
  return (
    <Dialog page={page} kind="confirm" label="Cancel this request?">
      <h2>Cancel this request?</h2>
      <p>The model is told that you dismissed it. {WORDS.cancelSends}</p>
      <div class="actions">
        <button type="submit" class="button">
          Keep answering
        </button>
        <button type="submit" class="button danger" onClick={() => page.act({ type: "cancel", isConfirmed: true })}>
          Cancel request
        </button>
      </div>
    </Dialog>
  );
}

type ChoiceKey = "window.theme" | "window.palette" | "window.animation";

function Choice({ page, setting, legend }: { page: Page; setting: ChoiceKey; legend: string }): JSX.Element {
  const isPalette = setting === "window.palette";
  return (
    <fieldset>
      <legend>{legend}</legend>
      <div class={isPalette ? "swatches" : "segments"}>
        {SURFACE_SETTINGS[setting].values?.map((value) => {
          const name = value.charAt(0).toUpperCase() + value.slice(1);
          return (
            <label key={value} data-palette={isPalette ? value : undefined} title={isPalette ? name : undefined}>
              <input
                type="radio"
                name={setting}
                aria-label={name}
                checked={page.appearance.settings[setting] === value}
                onChange={() => page.changeSetting(setting, value)}
              />
              <span>{isPalette ? <Icon name="check" /> : name}</span>
            </label>
          );
        })}
      </div>
    </fieldset>
  );
}

export function Menu({ page }: { page: Page }): JSX.Element {
  const zoom = `${page.appearance.settings["window.zoom"]}%`;
  return (
    <Dialog page={page} kind="menu" label="Appearance">
      <Choice page={page} setting="window.theme" legend="Theme" />
      <Choice page={page} setting="window.palette" legend="Colour" />
      <Choice page={page} setting="window.animation" legend="Animation" />
      <fieldset>
        <legend>Zoom</legend>
        <div class="segments">
          <button type="button" aria-label="Zoom out" onClick={() => page.zoom(-1)}>
            <Icon name="minus" />
          </button>
          <button type="button" aria-label={`${zoom}, reset zoom`} onClick={() => page.zoom(0)}>
            {zoom}
          </button>
          <button type="button" aria-label="Zoom in" onClick={() => page.zoom(1)}>
            <Icon name="plus" />
          </button>
        </div>
      </fieldset>
    </Dialog>
  );
}
