import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { address } from "../state/api.ts";
import type { Field } from "../state/field.ts";
import { attachPictures, removePicture } from "../state/pictures.ts";
import { Icon } from "./icons.tsx";

export function AttachButton({ field }: { field: Field }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button
        type="button"
        id={field.id("attach")}
        class="tool"
        title="You can also paste or drop one"
        onClick={() => input.current?.click()}
      >
        <Icon name="picture" />
        Attach picture
      </button>
      <input
        ref={input}
        type="file"
        accept="image/png,image/jpeg,image/gif,image/webp"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          attachPictures(field, currentTarget.files ?? []);
          currentTarget.value = "";
        }}
      />
    </>
  );
}

export function Pictures({ field }: { field: Field }): JSX.Element {
  const { images } = field.answer;
  const { uploads, pictureError } = field.view;
  return (
    <>
      {images.length + uploads > 0 && (
        <ul class="pictures" aria-label="Attached pictures">
          {images.map((path, index) => (
            <li key={path}>
              <img src={address("image", { path })} alt={`Attachment ${index + 1}`} />
              <button
                type="button"
                aria-label={`Remove picture ${index + 1}`}
                onClick={() => removePicture(field, path)}
              >
                <Icon name="close" />
              </button>
            </li>
          ))}
          {uploads > 0 && <li class="uploading">Adding…</li>}
        </ul>
      )}
      {pictureError && (
        <p class="error" role="alert">
          {pictureError}
        </p>
      )}
    </>
  );
}
