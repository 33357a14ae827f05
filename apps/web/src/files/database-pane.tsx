import type { DatabaseInfo } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { RefreshCw, Trash2, X } from "lucide-react";
import { type ReactElement, useState } from "react";
import { client, refresh, SHOWS_OWN_ERROR } from "../data/api.ts";
import { showData } from "../data/navigation.ts";
import { useIsAdministrator } from "../data/server-queries.ts";
import { IconButton } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { DatabaseFailure } from "./database-failure.tsx";
import { DATABASES_KEY } from "./database-list.tsx";
import styles from "./file-pane.module.css";
import { PREVIEW_ROWS, TablePreview } from "./table-preview.tsx";

function RemoveDialog({ name, onClose }: { name: string; onClose(): void }): ReactElement {
  const removal = useMutation({
    mutationFn: () => client.call("removeDatabase", { name }),
    onSuccess() {
      showData();
      return refresh(DATABASES_KEY);
    },
    meta: SHOWS_OWN_ERROR,
  });
  return (
    <FormDialog
      title={`Remove ${name}?`}
      action="Remove"
      isDangerous
      state={removal}
      onSubmit={removal.mutate}
      onClose={onClose}
    >
      <p>Coppice forgets its URL, for every session. The database itself is not touched.</p>
    </FormDialog>
  );
}

export function DatabasePane({ database: { name, engine, source } }: { database: DatabaseInfo }): ReactElement {
  const isAdministrator = useIsAdministrator();
  const [isRemoving, setIsRemoving] = useState(false);
  const key = ["database preview", name];
  return (
    <>
      <div className={styles.heading}>
        <h2 className="truncate">
          {name}{" "}
          <small>{[engine, "read-only", source === "file" && "from coppice.json"].filter(Boolean).join(" · ")}</small>
        </h2>
        <IconButton icon={RefreshCw} label="Read it again" onClick={() => void refresh(key)} />
        {source === "page" && isAdministrator && (
          <IconButton icon={Trash2} label="Remove the database" onClick={() => setIsRemoving(true)} />
        )}
        <IconButton icon={X} label="Close the database" onClick={() => showData()} />
      </div>
      <div className={styles.content}>
        <TablePreview
          parts="Tables"
          previewOf={(sheet) => ({
            queryKey: [...key, sheet],
            queryFn: ({ signal }) =>
              client.call("previewDatabase", { name, query: { sheet, limit: PREVIEW_ROWS }, signal }),
            // Nothing tells of a change to its rows, so none are kept once they are out of view.
            gcTime: 0,
          })}
          renderFailure={(error) => <DatabaseFailure error={error} />}
        />
      </div>
      {isRemoving && <RemoveDialog name={name} onClose={() => setIsRemoving(false)} />}
    </>
  );
}
