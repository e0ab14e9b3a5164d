// The ask tools that are compared, and how each wants a question.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { ROOT } from "../test/support/sandbox.ts";

const FOLDER = `${ROOT}/.tools/peers`;
const PACKAGES = ["@itc-steve/pi-ask-complete@1.0.1", "@juicesharp/rpiv-ask-user-question@2.11.0"];
const options = ["Alpha", "Beta", "Gamma"].map((label) => ({ label, description: `Go with ${label}.` }));

/** `own` are the keys that reach the own-answer field, and `all` those that lead to accepting every guess. */
export function tools() {
  if (!existsSync(`${FOLDER}/node_modules`)) {
    execFileSync("npm", [
      "install",
      "--prefix",
      FOLDER,
      "--legacy-peer-deps",
      "--ignore-scripts",
      "--silent",
      ...PACKAGES,
    ]);
  }
  return [
    {
      name: "pi-ask-anywhere",
      path: ROOT,
      tool: "ask_user",
      question: (question) => ({ question, options, guess: "Alpha" }),
      own: [],
      all: ["BTab"],
    },
    {
      name: "pi-ask-complete 1.0.1",
      path: `${FOLDER}/node_modules/@itc-steve/pi-ask-complete`,
      tool: "ask_user",
      question: (header, n) => ({ header, tab: `Q${n}`, options }),
      own: ["Down", "Down", "Down", "Space"],
    },
    {
      name: "rpiv 2.11.0",
      path: `${FOLDER}/node_modules/@juicesharp/rpiv-ask-user-question`,
      tool: "ask_user_question",
      question: (question, n) => ({ question, header: `Q${n}`, options, multiSelect: false }),
      own: ["Up"],
    },
    {
      name: "Pi's example",
      path: `${ROOT}/node_modules/@earendil-works/pi-coding-agent/examples/extensions/questionnaire.ts`,
      tool: "questionnaire",
      question: (prompt, n) => ({
        id: `q${n}`,
        prompt,
        options: options.map((option) => ({ ...option, value: option.label })),
      }),
      own: ["Down", "Down", "Down", "Enter"],
    },
  ];
}
