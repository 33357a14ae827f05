import type { User, UserLimits } from "@coppice/protocol";
import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { client, refresh, SHOWS_OWN_ERROR } from "../data/api.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { TokenDialog } from "./token-dialog.tsx";
import styles from "./users.module.css";

export const USERS_KEY = ["users"];

export interface UserFormProps {
  user: User;
  onClose(): void;
}

function useChange<Answer>(change: () => Promise<Answer>): UseMutationResult<Answer, Error, void> {
  return useMutation({ meta: SHOWS_OWN_ERROR, gcTime: 0, mutationFn: change, onSuccess: () => refresh(USERS_KEY) });
}

/** The limits as typed, and their fields. An empty one is no limit. */
function useLimitFields(initial: UserLimits): [UserLimits, ReactElement] {
  const [cost, setCost] = useState(String(initial.monthlyCost ?? ""));
  const [runs, setRuns] = useState(String(initial.runsAtOnce ?? ""));
  const common = { type: "number", min: 0, placeholder: "No limit" };
  const fields = (
    <div className={styles.pair}>
      <Field {...common} label="US$ a month" step="any" value={cost} onChange={({ target }) => setCost(target.value)} />
      <Field {...common} label="Runs at once" value={runs} onChange={({ target }) => setRuns(target.value)} />
    </div>
  );
  return [{ monthlyCost: cost ? Number(cost) : undefined, runsAtOnce: runs ? Number(runs) : undefined }, fields];
}

export function AddUser({ signsIn, onClose }: { signsIn: boolean; onClose(): void }): ReactElement {
  const [name, setName] = useState("");
  const [email, setEmail] = useState("");
  const [limits, fields] = useLimitFields({});
  const add = useChange(() => client.call("createUser", { body: { name, email: email || undefined, limits } }));
  if (add.data) return <TokenDialog title={`Token for ${name}`} token={add.data.token} onClose={onClose} />;
  return (
    <FormDialog title="Add a user" action="Add" state={add} onSubmit={add.mutate} onClose={onClose}>
      <Field
        label="Name"
        required
        pattern=".*\S.*"
        maxLength={200}
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      {signsIn && (
        <Field
          label="Email"
          hint="Optional. If coppice.json lists it, signing in with it leads to this user."
          type="email"
          value={email}
          onChange={({ target }) => setEmail(target.value)}
        />
      )}
      {fields}
    </FormDialog>
  );
}

export function SetLimits({ user: { id, name, limits }, onClose }: UserFormProps): ReactElement {
  const [body, fields] = useLimitFields(limits);
  const save = useChange(() => client.call("setUserLimits", { id, body }).then(onClose));
  return (
    <FormDialog title={`Limits for ${name}`} action="Save" state={save} onSubmit={save.mutate} onClose={onClose}>
      {fields}
      <p className={styles.faint}>A month is a calendar month in UTC. Each fork and each trial is a run.</p>
    </FormDialog>
  );
}

export function RenewToken({ user: { id, name, removedAt }, onClose }: UserFormProps): ReactElement {
  const renew = useChange(() => client.call("renewUserToken", { id }));
  if (renew.data) return <TokenDialog title={`Token for ${name}`} token={renew.data.token} onClose={onClose} />;
  const [title, action] = removedAt
    ? [`Let ${name} back in?`, "Let back in"]
    : [`New token for ${name}?`, "Make a token"];
  return (
    <FormDialog title={title} action={action} state={renew} onSubmit={renew.mutate} onClose={onClose}>
      <p>
        {removedAt
          ? "They get their sessions back, and a new token. Their old token and shared links stay ended."
          : "They are signed out everywhere, and their old token, shared links and recorder addresses stop working. Their sessions stay."}
      </p>
    </FormDialog>
  );
}

export function RemoveUser({ user: { id, name }, onClose }: UserFormProps): ReactElement {
  const remove = useChange(() => client.call("deleteUser", { id }).then(onClose));
  return (
    <FormDialog
      title={`Remove ${name}?`}
      action="Remove"
      isDangerous
      state={remove}
      onSubmit={remove.mutate}
      onClose={onClose}
    >
      <p>
        They are signed out at once and cannot sign in again. Their runs stop, and their token and shared links end.
      </p>
      <p>Their sessions and files stay on the server, closed to everyone. You can let them back in later.</p>
    </FormDialog>
  );
}
