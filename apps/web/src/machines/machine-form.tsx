import { LOCAL_MACHINE, type MachineInfo, MachineName, MachineSettings } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { client, keys, refresh, SHOWS_OWN_ERROR } from "../data/api.ts";
import { useMachines } from "../data/machines.ts";
import { Button } from "../ui/button.tsx";
import dialogStyles from "../ui/dialog.module.css";
import { Field } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import { RadioList } from "../ui/radio-list.tsx";
import { TestResult, useMachineTest } from "./machine-test.tsx";
import styles from "./machines.module.css";

type Kind = MachineSettings["type"];

const KINDS = [
  { value: "ssh", name: "SSH", meaning: "A machine of yours with Node.js. The server's keys and ~/.ssh/config apply." },
  { value: "daytona", name: "Daytona", meaning: "A sandbox for each session. The server needs DAYTONA_API_KEY." },
] as const;

interface Input {
  key: string;
  label: string;
  placeholder: string;
  hint?: string;
  isRare?: true;
}

const INPUTS: Record<Kind, Input[]> = {
  ssh: [
    { key: "host", label: "Host", placeholder: "data.example.com" },
    { key: "port", label: "Port", placeholder: "22" },
    { key: "user", label: "User", placeholder: "Optional" },
    {
      key: "identityFile",
      label: "Private key",
      placeholder: "Optional",
      hint: "A file on the server.",
      isRare: true,
    },
    {
      key: "knownHostsFile",
      label: "Known hosts",
      placeholder: "Optional",
      hint: "A file on the server.",
      isRare: true,
    },
    {
      key: "root",
      label: "Root",
      placeholder: "~/.local/share",
      hint: "Managed workspaces lie below it.",
      isRare: true,
    },
    { key: "node", label: "Node.js", placeholder: "On the PATH", hint: "Its path on the machine.", isRare: true },
  ],
  daytona: [
    { key: "snapshot", label: "Snapshot", placeholder: "Daytona's own" },
    { key: "apiUrl", label: "API address", placeholder: "https://app.daytona.io/api", isRare: true },
    { key: "node", label: "Node.js", placeholder: "On the PATH", hint: "Its path in the snapshot.", isRare: true },
  ],
};

/** Throws what is wrong, under the field's label. `before` has what the form does not show. */
function settingsOf(type: Kind, texts: Record<string, string>, before?: MachineSettings): MachineSettings {
  const fields = INPUTS[type].flatMap(({ key }) => {
    const text = texts[key]?.trim();
    return text ? [[key, key === "port" ? Number(text) : text]] : [];
  });
  const { data, error } = MachineSettings.safeParse({ type, ...Object.fromEntries(fields), sandbox: before?.sandbox });
  if (data) return data;
  const { path = [], message } = error.issues[0] ?? {};
  const { key, label } = INPUTS[type].find((input) => input.key === path[0]) ?? {};
  if (!texts[key ?? ""]?.trim()) throw new Error(`${label} must not be blank.`);
  throw new Error(`${label} ${key === "port" ? "must be a number from 1 to 65535" : message}.`);
}

/** Adds a machine, or changes the given one. */
export function MachineForm({ machine, onDone }: { machine?: MachineInfo; onDone(): void }): ReactElement {
  const before = machine?.settings;
  const taken = [LOCAL_MACHINE, ...(useMachines().data ?? []).map(({ name }) => name)];
  const [type, setType] = useState<Kind>(before?.type ?? "ssh");
  const [texts, setTexts] = useState(() =>
    Object.fromEntries(Object.entries(before ?? {}).map(([key, value]) => [key, String(value)])),
  );
  const [typedName, setTypedName] = useState(machine?.name);
  const name = (typedName ?? (type === "ssh" ? /^[a-z][\w-]*/i.exec(texts.host ?? "")?.[0] : type) ?? "").trim();
  const test = useMachineTest();
  const submit = useMutation({
    meta: SHOWS_OWN_ERROR,
    async mutationFn(action: "test" | "save") {
      const body = settingsOf(type, texts, before);
      if (action === "test") return test.mutate(body);
      const { error } = MachineName.safeParse(name);
      if (error) throw new Error(`Name ${name ? error.issues[0]?.message : "must not be blank"}.`);
      if (!machine && taken.includes(name))
        throw new Error(`There is a machine "${name}" already. Choose another name.`);
      await client.call("addMachine", { name, body });
      await refresh(keys.info);
      onDone();
    },
  });

  function forgetResults(): void {
    test.reset();
    submit.reset();
  }

  const fieldOf = ({ key, isRare: _, ...input }: Input): ReactElement => (
    <Field
      key={key}
      {...input}
      value={texts[key] ?? ""}
      onChange={({ target }) => {
        setTexts({ ...texts, [key]: target.value });
        forgetResults();
      }}
    />
  );
  const rare = INPUTS[type].filter(({ isRare }) => isRare);

  return (
    <form
      className={styles.stack}
      onSubmit={(event) => {
        event.preventDefault();
        if (!submit.isPending) submit.mutate("save");
      }}
    >
      {!machine && (
        <RadioList
          legend="Kind"
          choices={KINDS}
          value={type}
          onChange={(kind) => {
            setType(kind);
            forgetResults();
          }}
        />
      )}
      <div className={styles.fields}>
        {INPUTS[type].filter(({ isRare }) => !isRare).map(fieldOf)}
        {!machine && (
          <Field
            label="Name"
            placeholder="To choose it by"
            value={typedName ?? name}
            onChange={({ target }) => setTypedName(target.value)}
          />
        )}
      </div>
      <details className={styles.more} open={rare.some(({ key }) => before && key in before) || undefined}>
        <summary>More settings</summary>
        <div className={styles.fields}>{rare.map(fieldOf)}</div>
      </details>
      <TestResult test={test} />
      {submit.error && <Notice tone="danger">{submit.error.message}</Notice>}
      <div className={dialogStyles.actions}>
        <Button onClick={onDone}>Cancel</Button>
        <Button onClick={() => test.isPending || submit.mutate("test")}>{test.isPending ? "Testing…" : "Test"}</Button>
        <Button type="submit" variant="primary">
          {machine ? "Save" : "Add"}
        </Button>
      </div>
    </form>
  );
}
