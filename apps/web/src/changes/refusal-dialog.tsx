import type { ReactElement } from "react";
import { FormDialog } from "../ui/dialog.tsx";
import type { Refusal } from "./open-dialog.ts";

export function RefusalDialog({ refusal, onClose }: { refusal: Refusal; onClose(): void }): ReactElement {
  return (
    <FormDialog
      title="The files cannot be restored"
      action="Go on with the files as they are"
      state={{ isPending: false, error: null }}
      onClose={onClose}
      onSubmit={() => {
        refusal.answer(true);
        onClose();
      }}
    >
      <p>{refusal.reason}</p>
    </FormDialog>
  );
}
