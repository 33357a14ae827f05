import type { Share } from "@coppice/protocol";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "lucide-react";
import type { ReactElement } from "react";
import { client, keys, refresh, SHOWS_OWN_ERROR } from "../data/api.ts";
import { titleOf } from "../data/node-text.ts";
import { useShareOrigin } from "../data/overlays.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { useNode, useSessionStore } from "../data/session-context.ts";
import { Button } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import dialogStyles from "../ui/dialog.module.css";
import { Dialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { formatMoment } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import styles from "./sharing.module.css";

const sharesKey = (sessionId: string): unknown[] => [...keys.session(sessionId), "shares"];

function Opening({ entryId }: { entryId?: string }): ReactElement {
  const node = useNode(entryId);
  return <span className="truncate">Opens at {node ? <strong>{titleOf(node)}</strong> : "the latest message"}</span>;
}

function ShareRow({ share: { id: shareId, sessionId: id, entryId, createdAt } }: { share: Share }): ReactElement {
  const end = useMutation({
    meta: SHOWS_OWN_ERROR,
    mutationFn: () => client.call("endShare", { id, shareId }),
    onSettled: () => refresh(sharesKey(id)),
  });
  return (
    <li>
      <div className={styles.row}>
        <Link />
        <Opening entryId={entryId} />
        <time dateTime={createdAt}>{formatMoment(createdAt)}</time>
        <Button disabled={end.isPending} onClick={() => end.mutate()}>
          End link
        </Button>
      </div>
      {end.error && <Notice tone="danger">{end.error.message}</Notice>}
    </li>
  );
}

export function ShareDialog({ onClose }: { onClose(): void }): ReactElement {
  const { sessionId: id = "" } = useSessionStore();
  const { entryId } = useShareOrigin();
  const isOpenToAll = useServerInfo()?.needsLogin === false;
  const list = useQuery({
    queryKey: sharesKey(id),
    staleTime: 0,
    queryFn: async ({ signal }) => (await client.call("listShares", { id, signal })).shares,
  });
  const create = useMutation({
    meta: SHOWS_OWN_ERROR,
    mutationFn: () => client.call("createShare", { id, body: { entryId } }),
    onSuccess: () => refresh(sharesKey(id)),
  });
  const made = list.data?.some((share) => share.id === create.data?.id) ? create.data : undefined;
  const error = create.error ?? list.error;
  return (
    <Dialog title="Share session" isWide onClose={onClose}>
      <div className={dialogStyles.form}>
        <p className={styles.about}>
          Anyone with the link can read this session as it goes on: every branch, with its requests, findings and files.
          They can change nothing. Secrets, ignored files and your memories are kept back.
        </p>
        {isOpenToAll && (
          <Notice tone="warning" title="This server has no COPPICE_TOKEN.">
            Whoever can open the link can also open all of Coppice without it, and change things. Set the token first,
            or export a bundle instead.
          </Notice>
        )}
        {made ? (
          <div className={styles.made}>
            <Field label="Link" readOnly autoFocus value={made.url} onFocus={(event) => event.target.select()} />
            <CopyButton text={made.url} label="Copy link" showsLabel />
            <p>Copy it now. It is not shown again.</p>
          </div>
        ) : (
          <div className={styles.row}>
            <Opening entryId={entryId} />
            <Button
              variant="primary"
              icon={Link}
              data-takes-focus
              disabled={create.isPending}
              onClick={() => create.mutate()}
            >
              Create link
            </Button>
          </div>
        )}
        {error && <Notice tone="danger">{error.message}</Notice>}
        {!!list.data?.length && (
          <section className={styles.links} aria-label="Open links">
            <h3>Open links</h3>
            <ul>
              {list.data.map((share) => (
                <ShareRow key={share.id} share={share} />
              ))}
            </ul>
          </section>
        )}
        <div className={dialogStyles.actions}>
          <Button onClick={onClose}>Close</Button>
        </div>
      </div>
    </Dialog>
  );
}
