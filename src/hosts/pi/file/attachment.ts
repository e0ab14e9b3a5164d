// The pending file as the person attaches it to a prompt.

import { readCall } from "../../../core/call/read.ts";
import { foldKey, foldKeys, isObject, isStrings } from "../../../core/json.ts";
import type { Form } from "../../../core/types.ts";
import { parseJsonAsWritten } from "../../shared/json-text.ts";
import { attachedFile } from "../compat.ts";
import { type Filed, readFiled } from "./format.ts";

const SECRET_MARK = /"secret"\s*:/i;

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

/** A secret's answer and note, in whatever spelling, become null. */
function withoutSecrets(_key: string, value: unknown): unknown {
  if (!isObject(value) || !foldKeys(value).get("secret")) return value;
  const isWritten = (key: string): boolean => ["answer", "note"].includes(foldKey(key));
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, isWritten(key) ? null : each]));
}

interface Attachment {
  /** The prompt, less anything that was written under a secret question. */
  prompt: string;
  requests: { filed: Filed; form: Form }[];
  /** Why the file cannot be read. */
  error?: unknown;
}

/** Reads a prompt's attached pending file. */
export async function readAttachment(prompt: string): Promise<Attachment> {
  const text = attachedFile(prompt, "pending-questions.json");
  if (text === undefined) return { prompt, requests: [] };
  const replaced = (by: string): string => (SECRET_MARK.test(text) ? prompt.replaceAll(text, () => by) : prompt);
  try {
    const file = await parseJsonAsWritten(text.trim());
    const requests = readFiled(file).requests.flatMap((filed) => {
      const form = formOf(filed);
      return form ? [{ filed, form }] : [];
    });
    return { prompt: replaced(JSON.stringify(file, withoutSecrets, 2)), requests };
  } catch (error) {
    return { prompt: replaced("Left out: this file cannot be read, and may hold a secret."), requests: [], error };
  }
}
