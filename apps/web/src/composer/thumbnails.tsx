import { useQuery } from "@tanstack/react-query";
import { ImageOff, X } from "lucide-react";
import type { ReactElement } from "react";
import { type DraftImage, drafts } from "../data/drafts.ts";
import { useSessionStore } from "../data/session-context.ts";
import { forgetImages, loadImage } from "./images.ts";
import styles from "./thumbnails.module.css";

function Thumbnail({ image }: { image: DraftImage }): ReactElement {
  const { sessionId } = useSessionStore();
  const { data: url, error } = useQuery({
    queryKey: ["draft image", image.id],
    queryFn: () => loadImage(image).then(({ mimeType, data }) => `data:${mimeType};base64,${data}`),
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
