// Prints the JSON Schema of ask.json. After a change to the settings: node scripts/schema.ts > ask.schema.json
import { CHOICES, DEFAULTS, DESCRIPTIONS, ZOOM } from "../src/core/settings.ts";

const all: [string, object][] = [
  ...Object.entries(CHOICES).map(([key, { values, description }]): [string, object] => [
    key,
    { description, enum: values, default: values[0] },
  ]),
  ["shortcut", { description: DESCRIPTIONS.shortcut, type: "string", default: DEFAULTS.shortcut }],
  [
    "window.zoom",
    {
      description: DESCRIPTIONS["window.zoom"],
      type: "number",
      minimum: ZOOM.min,
      maximum: ZOOM.max,
      default: ZOOM.default,
    },
  ],
];

function object(entries: [string, object][]): object {
  return { type: "object", additionalProperties: false, properties: Object.fromEntries(entries) };
}

const window = all.flatMap(([key, value]): [string, object][] =>
  key.startsWith("window.") ? [[key.slice("window.".length), value]] : [],
);
const schema = {
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "pi-ask-anywhere settings",
  ...object([
    ["$schema", { type: "string" }],
    ...all.filter(([key]) => !key.includes(".")),
    ["window", object(window)],
  ]),
};
console.log(JSON.stringify(schema, null, 2));
