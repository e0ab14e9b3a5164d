// Attaching pictures to an answer. The server edits the draft, so they show when it echoes.
import { MAX_IMAGE_BYTES } from "../../../../core/limits.ts";
import { errorText } from "../../../../core/text.ts";
import { address, call, post } from "./api.ts";
import type { Field } from "./field.ts";

async function upload(q: number, file: File): Promise<void> {
  if (file.size > MAX_IMAGE_BYTES) throw new Error(`It is over the limit of ${MAX_IMAGE_BYTES / 1024 / 1024} MB.`);
  const body = await file.arrayBuffer().catch(() => {
    throw new Error("It cannot be read.");
  });
  await call(address("image", { q }), { method: "POST", body });
}

/** A failure also stops a submission that is waiting, so that no answer leaves without its picture unnoticed. */
function enqueue(field: Field, task: () => Promise<void>): void {
  const { page } = field;
  const before = page.transfers;
  const transfers = before
    .catch(() => {})
    .then(task)
    .then(() => before);
  page.transfers = transfers;
  transfers
    .catch((error) => field.show({ pictureError: errorText(error) }))
    .finally(() => {
      if (page.transfers === transfers) page.transfers = Promise.resolve();
    });
}

export function attachPictures(field: Field, files: Iterable<File>): void {
  for (const file of [...files]) {
    field.show({ uploads: field.view.uploads + 1, pictureError: undefined });
    enqueue(field, async () => {
      try {
        await upload(field.q, file);
      } catch (error) {
        throw new Error(`“${file.name}” was not attached. ${errorText(error)}`);
      } finally {
        field.show({ uploads: field.view.uploads - 1 });
      }
    });
  }
}

/** WebKitGTK leaves a picture out of the paste event, but lets it be read while the event lasts. */
export async function attachClipboard(field: Field): Promise<void> {
  try {
    const item = (await navigator.clipboard.read()).find(({ types }) => types.includes("image/png"));
    if (item) attachPictures(field, [new File([await item.getType("image/png")], "The pasted picture")]);
  } catch (error) {
    field.show({ pictureError: `The clipboard could not be read: ${errorText(error)}` });
  }
}

/** The server reads no file for the page. A picture that a comment names is attached when the answer is sent. */
export function attachByAddress(field: Field, url: string): void {
  const { page, q, answer } = field;
  page.edit({ type: "note", q, text: [answer.note, url].filter(Boolean).join("\n") });
  const message = "The file's address is in the comment. A picture is attached when you send.";
  page.show({ notice: { message, calm: true } });
}

export function removePicture(field: Field, path: string): void {
  field.show({ pictureError: undefined });
  enqueue(field, () => post(address("remove-image", { q: field.q, path })));
  field.page.focus(field.id("attach"));
}
