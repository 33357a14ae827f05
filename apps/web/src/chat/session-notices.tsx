import type { ReactElement } from "react";
import { useModelName } from "../data/path.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { useOverview } from "../data/session-queries.ts";
import { Notice } from "../ui/notice.tsx";
import styles from "./session-notices.module.css";

export function SessionNotices(): ReactElement {
  const warnings = useOverview().data?.warnings ?? [];
  const model = useModelName();
  const info = useServerInfo();
  return (
    <>
      {warnings.length > 0 && (
        <Notice tone="warning" title="This session's file is damaged.">
          {warnings.join(" ")}
        </Notice>
      )}
      {model === "demo" && info && (
        <p className={styles.demo} role="note">
          <strong>The demo is no language model:</strong> it follows a few fixed rules. To connect one, set{" "}
          <code>OPENAI_API_KEY</code>, <code>OPENAI_BASE_URL</code> and <code>MODEL_NAME</code> in{" "}
          <code>{info.home}/.env</code>, then restart.
        </p>
      )}
    </>
  );
}
