import type { MachineInfo } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactElement, useState } from "react";
import { client, keys, refresh, SHOWS_OWN_ERROR } from "../data/api.ts";
import { describeMachine, useMachines } from "../data/machines.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { openSessionDialog } from "../sessions/session-commands.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import dialogStyles from "../ui/dialog.module.css";
import { Dialog } from "../ui/dialog.tsx";
import { Notice } from "../ui/notice.tsx";
import { MachineForm } from "./machine-form.tsx";
import { Advice, StateMark } from "./machine-state.tsx";
import { TestResult, useMachineTest } from "./machine-test.tsx";
import styles from "./machines.module.css";

function MachineRow({
  machine,
  onChange,
  onUse,
}: {
  machine: MachineInfo;
  onChange(): void;
  onUse(): void;
}): ReactElement {
  const { name, state, problem, settings, isAdded, isDefault } = machine;
  const test = useMachineTest();
  const [isRemoving, setIsRemoving] = useState(false);
  const remove = useMutation({
    meta: SHOWS_OWN_ERROR,
    mutationFn: () => client.call("removeMachine", { name }),
    onSuccess: () => refresh(keys.info),
  });
  const notes = [describeMachine(machine), isDefault && "the default", settings && !isAdded && "set in coppice.json"];
  const choices = (
    <>
      <Button onClick={() => setIsRemoving(false)}>Keep</Button>
      <Button variant="danger" onClick={() => remove.mutate()}>
        Remove
      </Button>
    </>
  );
  return (
    <li aria-label={name}>
      <div className={styles.row}>
        <div>
          <h3>
            {name} <StateMark state={state} />
          </h3>
          <small>{notes.filter(Boolean).join(" · ")}</small>
        </div>
        <div className={dialogStyles.actions}>
          <Button onClick={onUse}>New session</Button>
          {settings && (
            <Button onClick={() => test.isPending || test.mutate(settings)}>
              {test.isPending ? "Testing…" : "Test"}
            </Button>
          )}
          {settings && isAdded && (
            <>
              <IconButton icon={Pencil} label={`Change ${name}`} onClick={onChange} />
              <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => setIsRemoving(true)} />
            </>
          )}
        </div>
      </div>
      {problem && test.isIdle && (
        <Notice tone="danger">
          <Advice text={problem} />
        </Notice>
      )}
      <TestResult test={test} />
      {isRemoving && (
        <Notice tone="warning" action={choices}>
          {remove.error?.message ??
            `Its sessions can still be read, and go on once a machine has this name again. Their ${settings?.type === "daytona" ? "stopped sandboxes stay in Daytona, and may be billed" : "files stay on the machine"}, unless you delete the sessions first.`}
        </Notice>
      )}
    </li>
  );
}

export function MachinesDialog({ onClose }: { onClose(): void }): ReactElement {
  const { data: machines, error } = useMachines();
  const mayAdd = useServerInfo()?.caller === "administrator";
  const [form, setForm] = useState<{ machine?: MachineInfo }>();

  function use(machine: string): void {
    onClose();
    openSessionDialog({ kind: "folder", machine });
  }

  // Each form gets its own dialog, so that the focus starts afresh.
  if (form)
    return (
      <Dialog
        key="form"
        title={form.machine ? `Change ${form.machine.name}` : "Add a machine"}
        isWide
        onClose={onClose}
      >
        <MachineForm machine={form.machine} onDone={() => setForm(undefined)} />
      </Dialog>
    );
  return (
    <Dialog key="list" title="Machines" isWide onClose={onClose}>
      <div className={styles.stack}>
        <p>
          A session can keep its files and run its commands on another machine: beside the data, or on one that can be
          thrown away. Models' keys and checkpoints stay on this server.
          {machines?.length === 0 && !mayAdd && " The administrator has added none."}
        </p>
        {error && <Notice tone="danger">{error.message}</Notice>}
        {Boolean(machines?.length) && (
          <ul className={styles.list}>
            {machines?.map((machine) => (
              <MachineRow
                key={machine.name}
                machine={machine}
                onChange={() => setForm({ machine })}
                onUse={() => use(machine.name)}
              />
            ))}
          </ul>
        )}
        <div className={dialogStyles.actions}>
          <Button onClick={onClose}>Close</Button>
          {mayAdd && (
            <Button icon={Plus} variant={machines?.length ? "plain" : "primary"} onClick={() => setForm({})}>
              Add a machine
            </Button>
          )}
        </div>
      </div>
    </Dialog>
  );
}
