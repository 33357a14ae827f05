import type { ReactElement } from "react";
import styles from "./chat.module.css";
import { Composer } from "./composer.tsx";
import { SessionNotices } from "./session-notices.tsx";
import { Transcript } from "./transcript.tsx";

export function Chat(): ReactElement {
  return (
    <section className={styles.chat} aria-label="Chat">
      <Transcript />
      <div className={styles.foot}>
        <SessionNotices />
        <Composer />
      </div>
    </section>
  );
}
