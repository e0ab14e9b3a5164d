// A person at the panel, who knows only what its text shows.
import { KEY, panelOn, pasted } from "../panel.ts";

const KEYS = { ...KEY, escape: KEY.esc, space: " ", note: KEY.ctrlN, askBack: KEY.ctrlT, selectAll: KEY.ctrlA };
const OPTION = /^ (?:→ | {2})(?:\d\. | {3})(?:\[(.)\] )?([\w-]+)( ✓)?(?: {2}Recommended)?$/;

export function atPanel(store, id) {
  const open = () => panelOn(store, id, { columns: 240, rows: 90 });
  let panel = open();
  const { questions } = store.get(id).request;
  const isReview = () => panel.screen().includes("Send these answers?");

  /** The positions of the lines that list the options, and of the one under them. */
  function rows() {
    const lines = panel.lines();
    const question = questions[Number(/^ (?:Now, )?Question (\d)\?$/m.exec(lines.join("\n"))?.[1]) - 1];
    const labels = question?.options.map(({ label }) => label) ?? [];
    const start = lines.findIndex((line) => /^ (Now, )?Question/.test(line)) + 2;
    const end = lines.findIndex((line, y) => y > start && /^ (Note|Ask back|enter)|Skip( ✓)?$/.test(line));
    // The only text of several lines that is ever entered goes on with "lines".
    const own = lines.findLastIndex((line, y) => y < end && y >= start && /^ (→| {2})(?! *lines)/.test(line));
    const hasOwn = question?.freeform;
    const options = [...lines.keys()].filter(
      (y) => labels.includes(OPTION.exec(lines[y])?.[2]) && !(hasOwn && y >= own),
    );
    return { lines, options, own: hasOwn ? own : -1 };
  }

  function click({ click: what, nth }) {
    const { lines, options, own } = rows();
    const find = (pattern) => lines.findIndex((line) => pattern.test(line));
    const y = { option: options[nth % options.length], own, skip: find(/ Skip( ✓)?$/), search: find(/Search: /) }[what];
    if (y >= 0) panel.panel.handleMouse({ type: "click", button: "left", x: 8, y });
  }

  function choose({ choose: nth, write, skip, note }) {
    const replace = (text) => panel.press("\x15").type(text);
    if (nth !== undefined) click({ click: "option", nth });
    if (skip && !panel.screen().includes("Skip ✓")) click({ click: "skip" });
    if (write && questions[0].freeform) {
      click({ click: "own" });
      panel.press("\x05");
      replace(write);
    }
    if (note) {
      panel.press(KEY.ctrlN);
      replace(note).press(KEY.enter);
    }
  }

  function readReview() {
    const parts = panel
      .screen()
      .split(/^ (?:Now, )?Question \d\? {2,}/m)
      .slice(1);
    return parts.map((part) => ({ sends: part.split("\n")[0], note: /^ +Note: (.*)/m.exec(part)?.[1] ?? "" }));
  }

  function readQuestion() {
    const { lines, options, own } = rows();
    const [, isUnsent, text] = /^ .{5}(?:\[.\] )?(\(not sent\) )? *(.*)/.exec(lines[own] ?? "") ?? [];
    const isTyped = questions[0].options.length > 0 && text && text !== "Type something";
    const [, sends = ""] = /Sends: (.*?)(?: \+ note)? ─/.exec(lines.at(-1)) ?? [];
    const marks = options.map((y) => OPTION.exec(lines[y])).map(([, box, label]) => [label, box === "✓"]);
    const note = /^ Note on this question: (.*(?:\n {24}.*)*)/m.exec(lines.join("\n"))?.[1] ?? "";
    // Enter takes the focused row, if that is Skip or nothing is ticked.
    const keepsTicks = marks.some(([, isTicked]) => isTicked) && !/→ +Skip/.test(panel.focused() ?? "");
    return {
      sends,
      note,
      own: isTyped ? { text, isUnsent } : undefined,
      marks: keepsTicks ? marks : [],
    };
  }

  return {
    /** What each question would send, if Enter here would send them. */
    read: () => (isReview() ? readReview() : questions.length === 1 ? [readQuestion()] : undefined),
    screen: () => panel.screen(),
    async do(move) {
      if (move.key) panel.press(KEYS[move.key]);
      if (move.type) panel.type(move.type);
      if (move.paste) panel.press(pasted(move.paste));
      if (move.click) click(move);
      if (move.send) panel.press(KEY.enter);
      if (move.reload) panel = open();
      choose(move);
      // A refusal, and an editor's own changes, come a turn later.
      await new Promise(setImmediate);
    },
    /** The moves that lead to where the request can be sent. */
    toEnd: () => (questions.length > 1 && !isReview() ? { key: "tab" } : undefined),
    async catchUp() {},
  };
}
