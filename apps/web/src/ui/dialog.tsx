import { type ReactElement, type ReactNode, type RefObject, useEffect, useId, useRef } from "react";
import { Button } from "./button.tsx";
import styles from "./dialog.module.css";
import { Notice } from "./notice.tsx";

/** Keeps a `<dialog>` modal for as long as it is mounted, then gives the focus back to what had it. */
function useModal(): RefObject<HTMLDialogElement | null> {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("[data-takes-focus]")?.focus();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return dialog;
}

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
        <div className={styles.foot}>
          {state.error && <Notice tone="danger">{state.error.message}</Notice>}
          <div className={styles.actions}>
            <Button onClick={rest.onClose}>Cancel</Button>
            <Button type="submit" variant={isDangerous ? "danger" : "primary"}>
              {action}
            </Button>
          </div>
        </div>
      </form>
    </Dialog>
  );
}

interface ModalProps {
  /** The accessible name. */
  label: string;
  className?: string;
  onClose(): void;
  children: ReactNode;
}

/** An unstyled modal that holds no input to lose, so a click outside closes it. Its child must fill it. */
export function Modal({ label, className, onClose, children }: ModalProps): ReactElement {
  const dialog = useModal();
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the browser closes it on Escape
    <dialog
      ref={dialog}
      className={className}
      aria-label={label}
      onClose={onClose}
      onClick={(event) => event.target === event.currentTarget && onClose()}
    >
      {children}
    </dialog>
  );
}
