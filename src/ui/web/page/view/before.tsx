import type { JSX } from "preact";
import { beforeText, offerOf } from "../../../../core/before.ts";
import { WORDS } from "../../../../core/words.ts";
import type { Page } from "../state/page.ts";

/** Says what is from an earlier request, and offers it. */
export function Before({ page }: { page: Page }): JSX.Element | false {
  const text = beforeText(page.form, page.draft);
  return (
    text !== undefined && (
      <p class="before">
        <span dir="auto">{text}</span>
        {offerOf(page.form, page.draft) && (
          <button type="button" class="button" onClick={() => page.act({ type: "takeOffer" })}>
            {WORDS.takeOffer}
          </button>
        )}
      </p>
    )
  );
}
