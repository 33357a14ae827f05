import { SearchX } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { openSession, showLatest } from "../data/navigation.ts";
import { Button } from "../ui/button.tsx";
import styles from "./missing.module.css";

interface MissingProps {
  title: string;
  action: string;
  onAction(): void;
  children: ReactNode;
}

function Missing({ title, action, onAction, children }: MissingProps): ReactElement {
  return (
    <div className={styles.missing}>
      <SearchX />
      <h2>{title}</h2>
      <p>{children}</p>
      <Button onClick={onAction}>{action}</Button>
    </div>
  );
}

export function MissingSession(): ReactElement {
  return (
    <Missing title="No such session" action="Start a new session" onAction={() => openSession(undefined)}>
      It may have been deleted, or the link may be for another Coppice server.
    </Missing>
  );
}

export function MissingNode(): ReactElement {
  return (
    <Missing title="No such node" action="Open the session" onAction={showLatest}>
      The session is here, but it has no node with the id in this link. The link may have been cut short.
    </Missing>
  );
}
