import { type ReactElement, useRef } from "react";
import type { ListHandle } from "../ui/virtual-list.tsx";
import styles from "./chat.module.css";
import { Composer } from "./composer.tsx";
import { SessionNotices } from "./session-notices.tsx";
import { Transcript } from "./transcript.tsx";

export function Chat(): ReactElement {
  const transcript = useRef<ListHandle>(null);
  return (
    <section className={styles.chat} aria-label="Chat">
      <Transcript ref={transcript} />
      <div className={styles.foot}>
        <SessionNotices />
        <Composer onSent={() => transcript.current?.followEnd()} />
      </div>
    </section>
  );
}
