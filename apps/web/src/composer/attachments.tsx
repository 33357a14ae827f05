import { dataUrlOf, isImageType } from "@coppice/protocol";
import { useQuery } from "@tanstack/react-query";
import { ImageOff, Paperclip, X } from "lucide-react";
import { type ReactElement, useRef } from "react";
import { attachImages, forgetImages, loadImage } from "../data/draft-images.ts";
import { type DraftImage, drafts } from "../data/drafts.ts";
import { useSessionStore } from "../data/session-context.ts";
import { IconButton } from "../ui/button.tsx";
import { useCommand } from "../ui/commands.ts";
import { FileInput } from "../ui/file-input.tsx";
import styles from "./attachments.module.css";

/** Images go with the message. Other files go into the workspace, and the message names them. Returns the errors. */
export async function attachFiles(sessionId: string | undefined, files: readonly File[]): Promise<string[]> {
  const images = files.filter((file) => isImageType(file.type));
  const others = files.filter((file) => !images.includes(file));
  // Attach the images first, since an upload may create the session and move the draft to it.
  const refusals = await attachImages(sessionId, images);
  if (others.length) {
    await import("../import-export/upload-or-import.ts").then(
      ({ uploadOrImport }) => uploadOrImport(others),
      () => refusals.push("Cannot reach the Coppice server."),
    );
  }
  return refusals;
}

export function AttachButton({ onFiles }: { onFiles(files: File[]): void }): ReactElement {
  const picker = useRef<HTMLInputElement>(null);
  const pick = (): void => picker.current?.click();
  useCommand({ id: "composer.attach", title: "Attach files", run: pick });
  return (
    <>
      <IconButton label="Attach files" icon={Paperclip} onClick={pick} />
      <FileInput ref={picker} onFiles={onFiles} />
    </>
  );
}

function Thumbnail({ image }: { image: DraftImage }): ReactElement {
  const { sessionId } = useSessionStore();
  const { data: url, error } = useQuery({
    queryKey: ["draft image", image.id],
    queryFn: () => loadImage(image).then(dataUrlOf),
    gcTime: 0,
  });

  async function remove(): Promise<void> {
    drafts.update(sessionId, (draft) => ({ ...draft, images: draft.images.filter(({ id }) => id !== image.id) }));
    await forgetImages([image]);
  }

  return (
    <li title={error?.message ?? image.name}>
      {url && <img src={url} alt={image.name} />}
      {error && <ImageOff />}
      <button type="button" aria-label={`Remove ${image.name}`} onClick={remove}>
        <X />
      </button>
    </li>
  );
}

export function Thumbnails({ images }: { images: readonly DraftImage[] }): ReactElement {
  return (
    <ul className={styles.thumbnails} aria-label="Attached images">
      {images.map((image) => (
        <Thumbnail key={image.id} image={image} />
      ))}
    </ul>
  );
}
