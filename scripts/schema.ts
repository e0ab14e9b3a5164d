// Prints the JSON Schema of ask.json. After a change to the settings: node scripts/schema.ts > ask.schema.json
import { SETTINGS } from "../src/core/settings.ts";

interface Group {
  type: "object";
  additionalProperties: false;
  properties: Record<string, object>;
}

function group(properties: Record<string, object> = {}): Group {
  return { type: "object", additionalProperties: false, properties };
}

const root = group({ $schema: { type: "string" } });
for (const [key, setting] of Object.entries(SETTINGS)) {
  const [outer = "", inner] = key.split(".");
  if (inner) root.properties[outer] ??= group();
  const { properties } = inner ? (root.properties[outer] as Group) : root;
  properties[inner ?? outer] = { description: setting.description, ...setting.schema, default: setting.default };
}
const schema = { $schema: "http://json-schema.org/draft-07/schema#", title: "pi-ask-anywhere settings", ...root };
console.log(JSON.stringify(schema, null, 2));
