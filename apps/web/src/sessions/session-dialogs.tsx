import { LOCAL_MACHINE, PermissionMode, type SessionSummary } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { client, SHOWS_OWN_ERROR } from "../data/api.ts";
import { openSession } from "../data/navigation.ts";
import { chosenMode, enterEmptySession } from "../data/new-session.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { useSessionStore } from "../data/session-context.ts";
import { passModelTo, useNextModel, useSettings } from "../data/settings.ts";
import { MODES, usePermissions } from "../permissions/use-permissions.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { MachineChoice } from "./machine-choice.tsx";

interface SessionDialogProps {
  session: SessionSummary;
  onClose(): void;
}

const query = { session: "none" } as const;

export function RenameDialog({ session, onClose }: SessionDialogProps): ReactElement {
  const [title, setTitle] = useState(session.title);
  const rename = useMutation({
    meta: SHOWS_OWN_ERROR,
    async mutationFn() {
      if (!title.trim()) throw new Error("The title must not be blank.");
      await client.call("changeSession", { id: session.id, query, body: { title } });
    },
    onSuccess: onClose,
  });
  return (
    <FormDialog title="Rename session" action="Rename" state={rename} onSubmit={rename.mutate} onClose={onClose}>
      <Field
        label="Title"
        required
        maxLength={200}
        value={title}
        onFocus={(event) => event.target.select()}
        onChange={(event) => setTitle(event.target.value)}
      />
    </FormDialog>
  );
}

export function DeleteDialog({ session, onClose }: SessionDialogProps): ReactElement {
  const remove = useMutation({
    meta: SHOWS_OWN_ERROR,
    mutationFn: () => client.call("deleteSession", { id: session.id }),
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title="Delete session?"
      action="Delete"
      isDangerous
      state={remove}
      onSubmit={remove.mutate}
      onClose={onClose}
    >
      <p>
        <strong>{session.title}</strong> will be deleted for good, with all its branches
        {session.workspace
          ? `. The files in ${session.workspace}${session.machine ? ` on ${session.machine.name}` : ""} stay.`
          : " and the files in its workspace."}
      </p>
    </FormDialog>
  );
}

/**
 * The mode on screen, unless it is an open session's and looser than a new one's would be: trust that was given for
 * one folder does not pass to another.
 */
function useStartingMode(): PermissionMode | undefined {
  const { mode: shown } = usePermissions();
  const byDefault = useServerInfo()?.permissions;
  const forNew = chosenMode.use(undefined) ?? byDefault;
  // The modes are listed strictest first.
  return forNew && PermissionMode.options.find((mode) => mode === shown || mode === forNew);
}

export function FolderDialog({ machine: wanted, onClose }: { machine?: string; onClose(): void }): ReactElement {
  const info = useServerInfo();
  const usual = info?.machine?.name ?? LOCAL_MACHINE;
  const [machine = usual, setMachine] = useState(wanted);
  const hasMachines = Boolean(info?.hasMachines);
  const where = machine === LOCAL_MACHINE ? "the server's machine" : machine;
  const otherwise = (machine === usual && info?.workspace) || "a managed workspace";
  const { sessionId: openId } = useSessionStore();
  const [folder, setFolder] = useState("");
  const mode = useStartingMode();
  // A session with no mode of its own follows the server's default.
  const permissions = mode === info?.permissions ? undefined : mode;
  const { form } = useSettings();
  const modelName = useNextModel().name;
  const create = useMutation({
    meta: SHOWS_OWN_ERROR,
    async mutationFn() {
      const workspace = folder.trim() || undefined;
      if (!workspace && !hasMachines) throw new Error("The folder must not be blank.");
      const body = { workspace, machine, permissions };
      const { sessionId } = await client.call("createSession", { query: { session: "none" }, body });
      // Not in `onSuccess`, which sees the page as it is by then: `/` may have led to the new session already.
      onClose();
      if (!openId) return enterEmptySession(sessionId);
      passModelTo(sessionId, form);
      openSession(sessionId);
    },
  });
  return (
    <FormDialog
      title={hasMachines ? "New session" : "New session in a folder"}
      action={create.isPending && machine !== LOCAL_MACHINE ? "Connecting…" : "Create"}
      state={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      {hasMachines && <MachineChoice value={machine} onChange={setMachine} />}
      {(!hasMachines || info?.caller === "administrator") && (
        <Field
          label="Folder"
          hint={`A full path on ${where}.${hasMachines ? ` Leave it empty for ${otherwise}.` : ""}`}
          placeholder="~/projects/shop"
          required={!hasMachines}
          value={folder}
          onChange={(event) => setFolder(event.target.value)}
        />
      )}
      {mode && (
        <p>
          Starts with <strong>{modelName}</strong>, in <strong>{MODES[mode].name}</strong>. {MODES[mode].meaning}
        </p>
      )}
    </FormDialog>
  );
}
