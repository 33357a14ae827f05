import type { ReactElement } from "react";
import { Button } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import dialogStyles from "../ui/dialog.module.css";
import { Dialog } from "../ui/dialog.tsx";
import styles from "./users.module.css";

interface TokenDialogProps {
  title: string;
  token: string;
  onClose(): void;
}

export function TokenDialog({ title, token, onClose }: TokenDialogProps): ReactElement {
  return (
    <Dialog title={title} onClose={onClose}>
      <div className={dialogStyles.form}>
        <p>
          <strong>Copy it now: it is shown only this once.</strong> Whoever has it can act as this user.
        </p>
        <div className={styles.token}>
          <code>{token}</code>
          <CopyButton text={token} showsLabel />
        </div>
        <p className={styles.faint}>It signs in on this page, and is the API's bearer token. For the command line:</p>
        <pre className={styles.command}>
          {`COPPICE_URL=${location.origin} \\\nCOPPICE_TOKEN=<the token> coppice chat`}
        </pre>
        <div className={dialogStyles.actions}>
          <Button variant="primary" onClick={onClose}>
            Done
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
