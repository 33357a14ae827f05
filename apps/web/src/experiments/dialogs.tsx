import type { ReactElement } from "react";
import { Dialog } from "../ui/dialog.tsx";

export function ExperimentDialog({ onClose }: { onClose(): void }): ReactElement {
  return (
    <Dialog title="New experiment" onClose={onClose}>
      Start one with POST /api/experiments.
    </Dialog>
  );
}
