// The pending file as the person attaches it to a prompt.
import { readCall } from "../../../core/call/read.ts";
import { isObject, isStrings } from "../../../core/json.ts";
import type { Form } from "../../../core/types.ts";
import { parseJsonText } from "../../shared/json-text.ts";
import { type Filed, readFiled } from "./format.ts";

/** Pi's form for a file given as `@path` on the command line. */
const ATTACHED = /<file name="([^"\n]*pending-questions\.json)">\n([\s\S]*?)\n<\/file>/;

function formOf({ fields, questions }: Filed): Form | undefined {
  const asked = questions.map((entry) => {
    const [labels, descriptions] = [entry.get("options"), entry.get("descriptions")];
    const describe = (label: string): object => ({
      label,
      description: isObject(descriptions) ? descriptions[label] : undefined,
    });
    return { ...Object.fromEntries(entry), options: isStrings(labels) ? labels.map(describe) : labels };
  });
  return readCall({ title: fields.get("title"), context: fields.get("context"), questions: asked }).form;
}

/** The requests in a prompt's attached pending file. Throws if that file cannot be read. */
export async function attachedRequests(prompt: string): Promise<{ filed: Filed; form: Form }[]> {
  const text = ATTACHED.exec(prompt)?.[2];
  if (text === undefined) return [];
  return readFiled(await parseJsonText(text.trim())).requests.flatMap((filed) => {
    const form = formOf(filed);
    return form ? [{ filed, form }] : [];
  });
}
