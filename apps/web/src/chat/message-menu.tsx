import { type MessageEntry, treeNodeOf } from "@coppice/protocol";
import { Ellipsis, FlaskConical, Footprints, History, Lightbulb, Split } from "lucide-react";
import { type ReactElement, use } from "react";
import { openRestore } from "../data/files-dialog.ts";
import { bisectRun, explainRun, openExperimentDialog, trySeveral } from "../data/overlays.ts";
import { useIsRecordedAt } from "../data/recording.ts";
import { IconButton } from "../ui/button.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { ReadOnlyContext, useIsBusy } from "./message-actions.ts";

function Items({ entry }: { entry: MessageEntry }): ReactElement {
  const { id, message, runId } = entry;
  const isBusy = useIsBusy();
  const isRecorded = useIsRecordedAt(id);
  return (
    <>
      {message.role === "user" && (
        <>
          <MenuItem icon={History} disabled={isBusy} onSelect={() => openRestore(id)}>
            Restore files to here…
          </MenuItem>
          <MenuItem icon={Split} disabled={isBusy} onSelect={() => trySeveral(treeNodeOf(entry))}>
            Try several…
          </MenuItem>
        </>
      )}
      {message.role === "assistant" && runId && (
        <>
          <MenuItem icon={Lightbulb} disabled={isBusy} onSelect={() => explainRun(runId)}>
            Explain this run…
          </MenuItem>
          {!isRecorded && (
            <MenuItem icon={Footprints} disabled={isBusy} onSelect={() => bisectRun(runId)}>
              Bisect this run…
            </MenuItem>
          )}
        </>
      )}
      <MenuItem icon={FlaskConical} onSelect={() => openExperimentDialog({ kind: "keep", entryId: id })}>
        Keep as a test case…
      </MenuItem>
    </>
  );
}

/** The actions that someone who only chats never needs. */
export function MessageMenu({ entry }: { entry: MessageEntry }): ReactElement | null {
  if (use(ReadOnlyContext)) return null;
  const label = entry.message.role === "user" ? "Message actions" : "Answer actions";
  return (
    <Menu trigger={<IconButton icon={Ellipsis} label={label} />}>
      <Items entry={entry} />
    </Menu>
  );
}
