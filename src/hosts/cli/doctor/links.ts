import { plural } from "../../../core/text.ts";
import { readLinks } from "../../../links/stored.ts";
import { tryLink } from "../links/try.ts";
import type { Check } from "./check.ts";

export const checkLinks: Check = ({ data }) =>
  Promise.all(
    readLinks(data).map(async (target) => {
      const { cause, open } = await tryLink(data, target);
      const subject = `Link ${target.name}`;
      if (!cause) return { subject, text: `up, with ${plural(open, "open request")}` };
      const cure = `Mend that, give it another command with ask-anywhere link, or run ask-anywhere unlink ${target.name}`;
      return { subject, text: `down: ${cause}`, cure };
    }),
  );
