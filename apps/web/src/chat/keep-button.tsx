import { FlaskConical } from "lucide-react";
import { type ReactElement, use } from "react";
import { openExperimentDialog } from "../data/overlays.ts";
import { IconButton } from "../ui/button.tsx";
import { ReadOnlyContext } from "./message-actions.ts";

export function KeepButton({ entryId }: { entryId: string }): ReactElement | null {
  if (use(ReadOnlyContext)) return null;
  return (
    <IconButton
      icon={FlaskConical}
      label="Keep as a test case"
      onClick={() => openExperimentDialog({ kind: "keep", entryId })}
    />
  );
}
