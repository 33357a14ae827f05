import { Download } from "lucide-react";
import type { ReactElement } from "react";
import { client } from "../data/api.ts";
import styles from "../ui/button.module.css";

interface DownloadLinkProps {
  sessionId: string;
  path: string;
  /** The entry whose version to download. Default: the one on disk. */
  at?: string;
  label?: string;
  /** Words beside the icon, in place of the label. */
  children?: string;
}

export function DownloadLink({
  sessionId: id,
  path,
  at,
  label = "Download",
  children,
}: DownloadLinkProps): ReactElement {
  return (
    <a
      className={styles.button}
      data-variant={children ? "plain" : "quiet"}
      data-icon-only={children ? undefined : true}
      href={client.url("readFile", { id, path, query: { at, download: "1" } })}
      download
      aria-label={children ?? label}
      title="Download"
    >
      <Download />
      {children}
    </a>
  );
}
