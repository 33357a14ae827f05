import type { ReactElement, ReactNode } from "react";
import { useModal } from "./use-modal.ts";

interface ModalProps {
  /** The accessible name. */
  label: string;
  className?: string;
  onClose(): void;
  children: ReactNode;
}

/** A modal with no look of its own and nothing to lose, so a click beside it closes it. Its child must fill it. */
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
