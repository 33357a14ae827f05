import { DEFAULT_CONCURRENCY, LOCAL_MACHINE, NewExperiment } from "@coppice/protocol";
import { Sparkles } from "lucide-react";
import { type ReactElement, useState } from "react";
import { client } from "../data/api.ts";
import { openExperiment } from "../data/navigation.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { Button } from "../ui/button.tsx";
import { formatCount } from "../ui/format.ts";
import { CasesEditor } from "./cases-editor.tsx";
import { casesOf, type Draft, draftOf, numberIn, requestOf } from "./draft.ts";
import { EXAMPLE } from "./examples.ts";
import styles from "./form.module.css";
import { GradersEditor } from "./graders-editor.tsx";
import { CheckedDialog, Input } from "./problems.tsx";
import { type Defaults, VariantsEditor } from "./variants-editor.tsx";

const FIELDS = Object.keys(NewExperiment.shape);

/** What was typed into a form that was closed, by what the form opened with. Escape must not lose it. */
const unsent = new Map<string, Draft>();

interface NewDialogProps {
  initial: Draft;
  defaults: Defaults;
  onClose(): void;
}

export function NewDialog({ initial, defaults, onClose }: NewDialogProps): ReactElement {
  const [origin] = useState(() => JSON.stringify(initial));
  const [draft, setDraft] = useState(unsent.get(origin) ?? initial);
  const cases = casesOf(draft);
  const repeats = numberIn(draft.repeats) ?? 1;
  const trials = cases.length * draft.variants.length * repeats;
  const isCounted = Number.isInteger(trials) && trials > 0;
  const graders = [...draft.graders, ...cases.flatMap((each) => each.graders ?? [])];
  const hasOwnModels = !defaults.areOfEntry && cases.some(({ parentId }) => parentId);

  function edit(change: Partial<Draft>): void {
    unsent.set(origin, { ...draft, ...change });
    setDraft({ ...draft, ...change });
  }

  const info = useServerInfo();

  async function start(): Promise<void> {
    const { experimentId } = await client.call("startExperiment", { body: NewExperiment.parse(requestOf(draft)) });
    unsent.delete(origin);
    onClose();
    openExperiment(experimentId);
  }

  const input = (field: "name" | "repeats" | "concurrency" | "maxCost" | "workspace" | "machine" | "judgeModel") => ({
    field,
    value: draft[field],
    onChange: (value: string) => edit({ [field]: value }),
  });

  return (
    <CheckedDialog
      title="New experiment"
      action={isCounted ? `Run ${formatCount(trials, "trial")}` : "Run"}
      fields={FIELDS}
      onSubmit={start}
      onClose={onClose}
    >
      <div className={styles.lead}>
        <p>Each case runs with each variant, in its own copy of the files.</p>
        {!cases.length && defaults.model === "demo" && (
          <Button variant="quiet" icon={Sparkles} onClick={() => edit(draftOf(EXAMPLE))}>
            Fill in the example
          </Button>
        )}
      </div>
      <Input {...input("name")} label="Name" placeholder="Optional" data-takes-focus />
      <CasesEditor draft={draft} edit={edit} />
      <VariantsEditor
        variants={draft.variants}
        defaults={hasOwnModels ? { ...defaults, model: undefined } : defaults}
        onChange={(variants) => edit({ variants })}
      />
      <GradersEditor
        hint={
          graders.length
            ? "A trial passes if all of these do, and those of its case."
            : "With none, a trial passes if its run completes."
        }
        graders={draft.graders}
        onChange={(graders) => edit({ graders })}
      />
      {(draft.judgeModel || graders.some(({ type }) => type === "rubric")) && (
        <Input {...input("judgeModel")} label="Model that grades" placeholder="The first variant's" />
      )}
      <div className={styles.numbers}>
        <Input {...input("repeats")} label="Repeats" inputMode="numeric" placeholder="1" />
        <Input {...input("concurrency")} label="At once" inputMode="numeric" placeholder={`${DEFAULT_CONCURRENCY}`} />
        <Input {...input("maxCost")} label="Stop at US$" inputMode="decimal" placeholder="No limit" />
      </div>
      {info?.caller === "administrator" && (
        <Input
          {...input("workspace")}
          label="Folder"
          placeholder="Optional, on the server. Each typed case gets a copy of it."
        />
      )}
      {(info?.hasMachines || draft.machine) && (
        <Input
          {...input("machine")}
          label="Machine for typed cases"
          placeholder={info?.machine?.name ?? LOCAL_MACHINE}
        />
      )}
      <p className={styles.count} role="status">
        {isCounted &&
          `${formatCount(cases.length, "case")} × ${formatCount(draft.variants.length, "variant")} × ${formatCount(repeats, "repeat")} = ${formatCount(trials, "trial")}`}
      </p>
    </CheckedDialog>
  );
}
