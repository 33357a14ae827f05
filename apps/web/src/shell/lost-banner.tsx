import { Unplug } from "lucide-react";
import type { ReactElement } from "react";
import { useIsLost } from "../data/connection.ts";
import { Notice } from "../ui/notice.tsx";
import styles from "./lost-banner.module.css";

export function LostBanner(): ReactElement | null {
  if (!useIsLost()) return null;
  return (
    <div className={styles.banner}>
      <Notice tone="danger" icon={Unplug} title="Lost the server.">
        The page will pick up by itself once it is back.
      </Notice>
    </div>
  );
}
