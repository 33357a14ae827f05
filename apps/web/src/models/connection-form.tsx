import { type Connection, type ConnectionTest, type Preset, type ProviderInfo, WireProtocol } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { client, SHOWS_OWN_ERROR } from "../data/api.ts";
import { useSettings } from "../data/settings.ts";
import { Button } from "../ui/button.tsx";
import dialogStyles from "../ui/dialog.module.css";
import { Field } from "../ui/field.tsx";
import { formatCount } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import styles from "./connect-dialog.module.css";
import { type Choice, ModelList } from "./model-list.tsx";
import { refreshProviders } from "./providers.ts";

const PROTOCOL_LABELS: Record<WireProtocol, string> = {
  "chat-completions": "Chat Completions",
  responses: "OpenAI Responses",
  anthropic: "Anthropic Messages",
};

export interface ConnectionTarget {
  preset?: Preset;
  /** The provider that is being changed. */
  saved?: ProviderInfo;
}

interface ConnectionFormProps extends ConnectionTarget {
  takenNames: string[];
  onBack(): void;
  onDone(): void;
}

function freeName(wanted: string, taken: string[]): string {
  let name = wanted;
  for (let count = 2; taken.includes(name); count++) name = `${wanted}-${count}`;
  return name;
}

/** The chosen model is always among them, and the one that answered comes first. */
function choicesOf({ models, answered }: ConnectionTest, chosen: string | undefined): Choice[] {
  const byId = new Map(models.map((each) => [each.id, each]));
  const unlisted = chosen && !byId.has(chosen) ? chosen : undefined;
  const ids = new Set([unlisted, answered, ...byId.keys()]);
  return [...ids].flatMap((id) => (id ? [{ ...byId.get(id), id, name: id }] : []));
}

function statusOf({ models, answered }: ConnectionTest): string {
  if (models.length === 0) return answered ? `${answered} answers.` : "If the URL is right, type the model's name.";
  const offer = `The server lists ${formatCount(models.length, "model")}. Choose one.`;
  return answered ? `${answered} answers. ${offer}` : offer;
}

export function ConnectionForm({ preset, saved, takenNames, onBack, onDone }: ConnectionFormProps): ReactElement {
  const { edit } = useSettings();
  const [fields, setFields] = useState({
    name: saved?.name ?? freeName(preset?.id ?? "custom", takenNames),
    protocol: saved?.protocol ?? preset?.protocol ?? "chat-completions",
    baseUrl: saved?.baseUrl ?? preset?.baseUrl ?? "",
    apiKey: "",
  });
  const [model, setModel] = useState(saved?.model);
  const { name, protocol, baseUrl, apiKey } = fields;
  const body: Connection = {
    preset: preset?.id,
    protocol,
    baseUrl: baseUrl.trim(),
    apiKey: apiKey.trim() || undefined,
    model,
  };

  const test = useMutation({
    async mutationFn() {
      if (!saved && takenNames.includes(name))
        throw new Error(`There is a provider "${name}" already. Give this one another name.`);
      return client.call("testProvider", { name, body });
    },
    onSuccess({ models, problem, answered }) {
      const only = models.length > 1 ? undefined : (models[0]?.id ?? answered);
      setModel((problem?.kind === "no_answer" ? undefined : model) ?? only);
    },
    meta: SHOWS_OWN_ERROR,
  });
  const save = useMutation({
    mutationFn: () => client.call("connectProvider", { name, body }),
    async onSuccess() {
      await refreshProviders();
      // The only provider is the default one.
      edit({ model: takenNames.every((each) => each === name) ? null : `${name}:${model}` });
      onDone();
    },
    meta: SHOWS_OWN_ERROR,
  });

  function change(more: Partial<typeof fields>): void {
    setFields({ ...fields, ...more });
    // The chosen model belonged to the old server, so clear it.
    if (more.baseUrl !== undefined) setModel(undefined);
    test.reset();
    save.reset();
  }

  const problem = test.data?.problem;
  const canChoose = test.isSuccess && problem?.kind !== "key" && problem?.kind !== "unreachable";
  const error = test.error ?? save.error;
  const keyHint = !saved?.hasKey
    ? "Stored on the server for your user alone, and never shown again."
    : body.baseUrl?.replace(/\/+$/, "") === saved.baseUrl
      ? "Leave it empty to keep the stored key."
      : "The stored key was for another URL, and will be dropped.";

  return (
    <form
      className={styles.steps}
      onSubmit={(event) => {
        event.preventDefault();
        if (!test.isPending && !save.isPending) (canChoose ? save : test).mutate();
      }}
    >
      <div className={styles.pair}>
        <Field
          label="Name"
          required
          readOnly={Boolean(saved)}
          value={name}
          onChange={({ target }) => change({ name: target.value.toLowerCase() })}
        />
        <label className={styles.protocol}>
          Protocol
          <select value={protocol} onChange={({ target }) => change({ protocol: WireProtocol.parse(target.value) })}>
            {WireProtocol.options.map((each) => (
              <option key={each} value={each}>
                {PROTOCOL_LABELS[each]}
              </option>
            ))}
          </select>
        </label>
      </div>
      <Field
        label="Base URL"
        required
        autoFocus={!preset?.needsKey}
        inputMode="url"
        placeholder="http://localhost:8080/v1"
        value={baseUrl}
        onChange={({ target }) => change({ baseUrl: target.value })}
      />
      <Field
        label={preset?.needsKey ? "API key" : "API key, if it needs one"}
        type="password"
        autoComplete="new-password"
        autoFocus={preset?.needsKey}
        hint={keyHint}
        value={apiKey}
        onChange={({ target }) => change({ apiKey: target.value })}
      />
      {problem && <Notice tone={canChoose ? "warning" : "danger"}>{problem.message}</Notice>}
      {canChoose && (
        <div className={styles.choice}>
          <p role="status">{statusOf(test.data)}</p>
          <ModelList groups={[{ choices: choicesOf(test.data, model) }]} chosen={model} onChoose={setModel} />
        </div>
      )}
      {error && <Notice tone="danger">{error.message}</Notice>}
      <div className={dialogStyles.actions}>
        <Button onClick={onBack}>Back</Button>
        <Button type="submit" variant="primary" disabled={canChoose && !model}>
          {canChoose ? "Save and use" : test.isPending ? "Testing…" : "Test"}
        </Button>
      </div>
    </form>
  );
}
