import { useMutation } from "@tanstack/react-query";
import { KeyRound, LogOut } from "lucide-react";
import { type ReactElement, useState } from "react";
import { client, SHOWS_OWN_ERROR } from "../data/api.ts";
import { Button } from "../ui/button.tsx";
import dialogStyles from "../ui/dialog.module.css";
import { Dialog, FormDialog } from "../ui/dialog.tsx";
import { Notice } from "../ui/notice.tsx";
import { TokenDialog } from "./token-dialog.tsx";
import { isSpent, useOwnUse, WHILE_OPEN } from "./use.ts";
import { UseFigures } from "./use-figures.tsx";
import styles from "./users.module.css";

function OwnTokenDialog({ onClose }: { onClose(): void }): ReactElement {
  const renew = useMutation({ meta: SHOWS_OWN_ERROR, gcTime: 0, mutationFn: () => client.call("renewOwnToken") });
  if (renew.data) return <TokenDialog title="Your token" token={renew.data.token} onClose={onClose} />;
  return (
    <FormDialog title="Get a token" action="Make a token" state={renew} onSubmit={renew.mutate} onClose={onClose}>
      <p>A token is for the command line and the API. If you have one already, it stops working. You stay signed in.</p>
    </FormDialog>
  );
}

export function AccountDialog({ onSignOut, onClose }: { onSignOut(): void; onClose(): void }): ReactElement {
  const { data: user, error } = useOwnUse(true, WHILE_OPEN);
  const [wantsToken, setWantsToken] = useState(false);
  return (
    <>
      <Dialog title="Your account" onClose={onClose}>
        <div className={dialogStyles.form}>
          {error && <Notice tone="danger">{error.message}</Notice>}
          {user && (
            <>
              <p className={styles.who}>
                <strong>{user.name}</strong> {user.email !== user.name && <small>{user.email}</small>}
              </p>
              <UseFigures user={user} />
              {isSpent(user) && (
                <Notice tone="warning" title="Limit reached.">
                  No run starts until the next month (UTC), unless the administrator raises it.
                </Notice>
              )}
            </>
          )}
          <div className={styles.bar}>
            <Button icon={KeyRound} onClick={() => setWantsToken(true)}>
              Get a token
            </Button>
            <Button icon={LogOut} onClick={onSignOut}>
              Sign out
            </Button>
            <Button onClick={onClose}>Close</Button>
          </div>
        </div>
      </Dialog>
      {wantsToken && <OwnTokenDialog onClose={() => setWantsToken(false)} />}
    </>
  );
}
