import { dataUrlOf, type Image, type Text } from "@coppice/protocol";
import { ImageIcon } from "lucide-react";
import { type ReactElement, useState } from "react";
import styles from "./images.module.css";

function InlineImage({ image, alt }: { image: Image; alt: string }): ReactElement {
  const [isLarge, setIsLarge] = useState(false);
  return (
    <button type="button" className={styles.zoom} aria-pressed={isLarge} onClick={() => setIsLarge(!isLarge)}>
      <img className={styles.image} src={dataUrlOf(image)} alt={alt} />
    </button>
  );
}

/** The images among a message's blocks. A click enlarges one. */
export function Images({ content }: { content: readonly (Text | Image)[] }): ReactElement | null {
  const images = content.filter((block) => block.type === "image");
  if (!images.length) return null;
  return (
    <div className={styles.images}>
      {images.map((image, index) => (
        <InlineImage key={index} image={image} alt={`Image ${index + 1}`} />
      ))}
    </div>
  );
}

/** A URL can leak data or act on this server, so nothing is fetched before a click. */
export function LinkedImage({ url, alt }: { url: string; alt: string }): ReactElement {
  const [state, setState] = useState(url.startsWith("data:image/") ? "shown" : "held");
  if (state === "shown") {
    return (
      <img
        className={styles.image}
        src={url}
        alt={alt}
        referrerPolicy="no-referrer"
        onError={() => setState("failed")}
      />
    );
  }
  const address = URL.canParse(url, location.href) ? new URL(url, location.href) : undefined;
  if (!url || !address || !/^https?:$/.test(address.protocol)) return <span>{alt}</span>;
  return (
    <button
      type="button"
      className={styles.held}
      title={address.href}
      onClick={(event) => {
        // The image may stand inside a link.
        event.preventDefault();
        setState("shown");
      }}
    >
      <ImageIcon />
      {state === "failed" ? "Could not load" : "Load image"} {alt && `“${alt}” `}from {address.host}
    </button>
  );
}
