import { Client } from "@coppice/client";
import { useMutation } from "@tanstack/react-query";
import { CopyPlus, Link2Off, Users } from "lucide-react";
import type { ReactElement } from "react";
import { PositionBar } from "../chat/position-bar.tsx";
import { hasStatus, SHOWS_OWN_ERROR } from "../data/api.ts";
import { LINK_TOKEN } from "../data/link.ts";
import { showLatest } from "../data/navigation.ts";
import { useRecording } from "../data/recording-queries.ts";
import { useNode } from "../data/session-context.ts";
import buttonStyles from "../ui/button.module.css";
import { Button } from "../ui/button.tsx";
import dialogStyles from "../ui/dialog.module.css";
import { Dialog } from "../ui/dialog.tsx";
import { Notice } from "../ui/notice.tsx";
import styles from "./sharing.module.css";

/** It has the reader's own login, if they have one. */
const ownClient = new Client({ url: "" });

/** Null if the reader is not signed in. That must not be taken for the link's end. */
async function copySession(): Promise<{ sessionId: string; warnings: string[] } | null> {
  try {
    return await ownClient.call("copyShare", { body: { token: LINK_TOKEN ?? "" } });
  } catch (error) {
    if (hasStatus(error, 401)) return null;
    throw error;
  }
}

/** Stands in the place of the input. */
export function ReaderBar({ viewedId }: { viewedId?: string }): ReactElement {
  const node = useNode(viewedId);
  const urlOf = (sessionId: string): string =>
    `/s/${sessionId}${viewedId ? `?${new URLSearchParams({ node: viewedId })}` : ""}`;
  const copy = useMutation({
    meta: SHOWS_OWN_ERROR,
    mutationFn: copySession,
    onSuccess: (made) => made && !made.warnings.length && location.assign(urlOf(made.sessionId)),
  });
  // The tree marks a recording's sub-agents by what this fetches.
  useRecording();
  return (
    <>
      {copy.error && <Notice tone="danger">{copy.error.message}</Notice>}
      {copy.data === null && (
        <Notice title="A copy needs an account on this server.">
          <a className={styles.link} href="/new" target="_blank" rel="noreferrer">
            Sign in
          </a>{" "}
          in a new tab, and try again. For another Coppice, export a bundle from the menu.
        </Notice>
      )}
      <PositionBar
        name="Shared session"
        icon={Users}
        text={node ? "Shared read-only, up to" : "Shared read-only, and live"}
        node={node}
      >
        {viewedId && <Button onClick={showLatest}>Go to the latest</Button>}
        <Button variant="primary" icon={CopyPlus} disabled={copy.isPending} onClick={() => copy.mutate()}>
          {copy.isPending ? "Copying…" : "Copy and continue"}
        </Button>
      </PositionBar>
      {!!copy.data?.warnings.length && (
        <Dialog title="Your copy is ready" onClose={copy.reset}>
          <div className={dialogStyles.form}>
            <ul className={styles.notes}>
              {copy.data.warnings.map((warning) => (
                <li key={warning}>{warning}</li>
              ))}
            </ul>
            <div className={dialogStyles.actions}>
              <a
                className={buttonStyles.button}
                data-variant="primary"
                data-takes-focus
                href={urlOf(copy.data.sessionId)}
              >
                Open your copy
              </a>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}

export function EndedLink(): ReactElement {
  return (
    <main className={styles.ended}>
      <title>This link has ended · Coppice</title>
      <Link2Off />
      <h1>This link has ended</h1>
      <p>Its owner ended it or deleted the session, or the link was cut short. Ask them for a new one.</p>
      <a className={buttonStyles.button} data-variant="plain" href="/">
        Open Coppice
      </a>
    </main>
  );
}
