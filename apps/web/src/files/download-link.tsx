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
}

export function DownloadLink({ sessionId: id, path, at, label = "Download" }: DownloadLinkProps): ReactElement {
  return (
    <a
      className={styles.button}
      data-variant="quiet"
      data-icon-only
      href={client.url("readFile", { id, path, query: { at, download: "1" } })}
      download
      aria-label={label}
      title="Download"
    >
      <Download />
    </a>
  );
}
