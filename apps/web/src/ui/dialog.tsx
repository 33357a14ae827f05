import { type ReactElement, type ReactNode, useId } from "react";
import { Button } from "./button.tsx";
import styles from "./dialog.module.css";
import { Notice } from "./notice.tsx";
import { useModal } from "./use-modal.ts";

interface DialogProps {
  title: string;
  isWide?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** Modal for as long as it is mounted. The browser keeps the focus inside, and closes it on Escape. */
export function Dialog({ title, isWide, onClose, children }: DialogProps): ReactElement {
  const dialog = useModal();
  const titleId = useId();
  return (
    <dialog ref={dialog} className={styles.dialog} data-wide={isWide} aria-labelledby={titleId} onClose={onClose}>
      <h2 id={titleId}>{title}</h2>
      {children}
    </dialog>
  );
}

interface FormDialogProps extends DialogProps {
  action: string;
  isDangerous?: boolean;
  /** The mutation that `onSubmit` starts. */
  state: { isPending: boolean; error: Error | null };
  onSubmit(): void;
}

export function FormDialog({ action, isDangerous, state, onSubmit, children, ...rest }: FormDialogProps): ReactElement {
  return (
    <Dialog {...rest}>
      <form
        className={styles.form}
        onSubmit={(event) => {
          event.preventDefault();
          if (!state.isPending) onSubmit();
        }}
      >
        {children}
        {state.error && <Notice tone="danger">{state.error.message}</Notice>}
        <div className={styles.actions}>
          <Button onClick={rest.onClose}>Cancel</Button>
          <Button type="submit" variant={isDangerous ? "danger" : "primary"}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
