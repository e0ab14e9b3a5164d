// The terminal's bell, and a desktop notification in the way that this terminal knows.
import { spawn } from "node:child_process";

/** Terminals know one of three notification sequences, and some would show two. Only these variables survive tmux. */
function notification(title: string, text: string, env: NodeJS.ProcessEnv): string {
  if (env.KITTY_WINDOW_ID) return `\x1b]99;;${title}: ${text}\x1b\\`;
  if (env.TERM_PROGRAM === "iTerm.app" || env.LC_TERMINAL === "iTerm2") return `\x1b]9;${title}: ${text}\x07`;
  return `\x1b]777;notify;${title.replaceAll(";", ",")};${text.replaceAll(";", ",")}\x07`;
}

/** tmux drops a sequence that it does not know, unless it comes wrapped and `allow-passthrough` is on. */
function throughTmux(sequence: string): string {
  return `\x1bPtmux;${sequence.replaceAll("\x1b", "\x1b\x1b")}\x1b\\`;
}

/** Windows shows a toast only for an application that it knows. */
const WINDOWS_TERMINAL = "Microsoft.WindowsTerminal_8wekyb3d8bbwe!App";

/** Windows Terminal has no notification sequence. The texts travel as base64, so PowerShell can never run them. */
function showToast(title: string, text: string): void {
  const base64 = (value: string, encoding: BufferEncoding): string => Buffer.from(value, encoding).toString("base64");
  const script = [
    "$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]",
    "$toast = $manager::GetTemplateContent('ToastText02')",
    ...[title, text].map(
      (line, index) =>
        `$toast.GetElementsByTagName('text').Item(${index}).InnerText = [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('${base64(line, "utf8")}'))`,
    ),
    `$manager::CreateToastNotifier('${WINDOWS_TERMINAL}').Show([Windows.UI.Notifications.ToastNotification]::new($toast))`,
  ].join("\n");
  const args = ["-NoProfile", "-NonInteractive", "-EncodedCommand", base64(script, "utf16le")];
  // Without PowerShell, as in a container, the bell has still rung.
  spawn("powershell.exe", args, { stdio: "ignore", windowsHide: true })
    .on("error", () => {})
    .unref();
}

export function ring(write: (data: string) => void, project: string, question: string): void {
  const { env } = process;
  const title = `Pi in ${project}`;
  if (env.WT_SESSION) {
    write("\x07");
    showToast(title, question);
  } else {
    const sequence = notification(title, question, env);
    write(`\x07${env.TMUX ? throughTmux(sequence) : sequence}`);
  }
}
