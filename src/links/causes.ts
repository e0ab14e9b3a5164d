// Why a link's command gave no link, in words that name the cure. Each text follows "The link to NAME is down:".
import { brief } from "../core/text.ts";

export const PROMPT = /\b(?:password|passphrase|verification code)\b[^\n]{0,200}: ?$/i;

const ASKS_FOR_PASSWORD =
  "the command asks for a password, and a link cannot type one. Log in with a key or an agent instead";

/** What the far side says when its stdin is a terminal. */
export const HAS_TERMINAL = "The far side of a link takes no TTY.";

const KNOWN: [said: RegExp, cause: string][] = [
  [PROMPT, ASKS_FOR_PASSWORD],
  [/permission denied \([^)]{0,99}(?:password|keyboard-interactive)|password is required/i, ASKS_FOR_PASSWORD],
  [/host key verification failed/i, "SSH does not trust that host's key. Run the command once by hand"],
  [/takes no TTY|input device is not a TTY/, "the command opens a terminal there. Leave out its -t"],
  // The system's own `link` has run.
  [/^(?:usage: )?link\b/im, "the command must end with ask-anywhere, as in: ssh devbox ask-anywhere"],
  [/There is no command "link"/, "ask-anywhere there is an older version, without links. Update it"],
  [
    /(?:command|: |file) ?not found|(?:exec|env:|sh:).{0,300}no such file/i,
    "a command is missing there. Install ask-anywhere there, or give the full paths of node and ask-anywhere",
  ],
];

/** `cause`, unless what the command said shows a better one. */
export function causeOf(said: string, cause: string): string {
  const known = KNOWN.find(([pattern]) => pattern.test(said))?.[1];
  const words = brief(said, 300);
  return `${known ?? cause}.${words && ` It said: “${words}”`}`;
}
