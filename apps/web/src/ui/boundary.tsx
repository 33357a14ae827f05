import { CircleAlert } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { ErrorBoundary, getErrorMessage } from "react-error-boundary";
import styles from "./boundary.module.css";
import { Button } from "./button.tsx";

/** Keeps a failure to draw, or to load a lazy chunk, from taking the rest of the page with it. */
export function Boundary({ name, children }: { name: string; children: ReactNode }): ReactElement {
  return (
    <ErrorBoundary
      fallbackRender={({ error, resetErrorBoundary }) => (
        <div className={styles.failure} role="alert">
          <strong>
            <CircleAlert /> {name} could not be shown
          </strong>
          <p>Your sessions are safe, and runs go on. If Coppice was updated or out of reach, reload.</p>
          <code>{getErrorMessage(error)}</code>
          <div>
            <Button onClick={() => resetErrorBoundary()}>Try again</Button>
            <Button onClick={() => location.reload()}>Reload the page</Button>
          </div>
        </div>
      )}
    >
      {children}
    </ErrorBoundary>
  );
}
