import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { lacks } from "../../../../core/stops/limits.ts";
import type { PageConnection } from "../net/connection.ts";
import type { QuestionProps } from "./card.tsx";
import { Icon } from "./icons.tsx";

export function AttachButton({ page, at }: QuestionProps): JSX.Element | false {
  const input = useRef<HTMLInputElement>(null);
  if (lacks(page.form, "pictures")) return false;
  return (
    <>
      <button type="button" class="tool" title="You can also paste or drop one" onClick={() => input.current?.click()}>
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
          page.pictures.attach(at.q, currentTarget.files ?? []);
          currentTarget.value = "";
        }}
      />
    </>
  );
}

/** Where the picture cannot be fetched, its name stands in for it. */
function Thumbnail({
  connection,
  path,
  name,
}: {
  connection: PageConnection;
  path: string;
  name: string;
}): JSX.Element {
  const [address, setAddress] = useState<string>();
  useEffect(() => {
    const made = connection.picture(path).then(URL.createObjectURL);
    made.then(setAddress, () => {});
    // The browser holds a picture in memory for as long as its address is valid.
    return () => void made.then(URL.revokeObjectURL, () => {});
  }, [path]);
  return <img src={address} alt={name} />;
}

export function Pictures({ page, at: { q, entry } }: QuestionProps): JSX.Element {
  const { pictures, connection } = page;
  const isUploading = pictures.uploads.includes(q);
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => {
    if (isUploading) list.current?.scrollIntoView({ block: "nearest" });
  }, [isUploading]);
  return (
    <>
      {(entry.images.length > 0 || isUploading) && (
        <ul ref={list} class="pictures" aria-label="Attached pictures">
          {entry.images.map((path, index) => (
            <li key={path}>
              <Thumbnail connection={connection} path={path} name={`Attachment ${index + 1}`} />
              <button type="button" aria-label={`Remove picture ${index + 1}`} onClick={() => pictures.remove(q, path)}>
                <Icon name="close" />
              </button>
            </li>
          ))}
          {isUploading && <li class="uploading">Adding…</li>}
        </ul>
      )}
      {pictures.failure?.q === q && (
        <p class="error" role="alert">
          {pictures.failure.message}
        </p>
      )}
    </>
  );
}
