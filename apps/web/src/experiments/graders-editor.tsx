import type { Grader } from "@coppice/protocol";
import { Plus, X } from "lucide-react";
import { type ReactElement, useRef } from "react";
import { flushSync } from "react-dom";
import { Button, IconButton } from "../ui/button.tsx";
import styles from "./form.module.css";
import { useProblem } from "./problems.tsx";

const KINDS: Record<Grader["type"], [holds: string, not: string, placeholder: string]> = {
  contains: ["Answer contains", "Answer lacks", "Some text"],
  equals: ["Answer is", "Answer is not", "The whole answer"],
  regex: ["Answer matches", "Answer does not match", "A regular expression"],
  tool_called: ["Tool was called", "Tool was not called", "read_file"],
  command: ["Command passes", "Command fails", "npm test"],
  rubric: ["A model finds", "A model does not find", "It names the cause, and invents nothing"],
};

const CHOICES = [false, true].flatMap((not) =>
  (Object.keys(KINDS) as Grader["type"][]).map((type) => ({ type, not, label: KINDS[type][not ? 1 : 0] })),
);

export const BLANK_GRADER: Grader = { type: "contains", value: "" };

export function kindOf({ type, not }: Grader): string {
  return KINDS[type][not ? 1 : 0];
}

interface GraderRowProps {
  name: string;
  field: string;
  grader: Grader;
  onChange(grader: Grader): void;
  onRemove(): void;
}

function GraderRow({ name, field, grader, onChange, onRemove }: GraderRowProps): ReactElement {
  const [control, problem] = useProblem(field);
  function choose(index: number): void {
    const { type, not } = CHOICES[index] ?? BLANK_GRADER;
    onChange({ type, value: grader.value, ...(not && { not }) });
  }
  return (
    <li className={styles.grader}>
      <select
        aria-label={`Kind of ${name}`}
        value={kindOf(grader)}
        onChange={({ target }) => choose(target.selectedIndex)}
      >
        {CHOICES.map(({ label }) => (
          <option key={label}>{label}</option>
        ))}
      </select>
      <textarea
        aria-label={`Value of ${name}`}
        rows={1}
        dir="auto"
        spellCheck={false}
        placeholder={KINDS[grader.type][2]}
        value={grader.value}
        onChange={({ target }) => onChange({ ...grader, value: target.value })}
        {...control}
      />
      <IconButton icon={X} label={`Remove ${name}`} onClick={onRemove} />
      {problem}
    </li>
  );
}

interface GradersEditorProps {
  legend?: string;
  field?: string;
  hint?: string;
  graders: Grader[];
  onChange(graders: Grader[]): void;
}

export function GradersEditor(props: GradersEditorProps): ReactElement {
  const { legend = "Graders", field = "graders", hint, graders, onChange } = props;
  const group = useRef<HTMLFieldSetElement>(null);
  const [, problem] = useProblem(field, () => "Add at least one grader.");

  function change(next: Grader[], focusOn: string): void {
    flushSync(() => onChange(next));
    group.current?.querySelector<HTMLElement>(focusOn)?.focus();
  }

  return (
    <fieldset ref={group} className={styles.group}>
      <legend className="truncate">{legend}</legend>
      {hint && <p className={styles.hint}>{hint}</p>}
      <ol>
        {graders.map((grader, index) => (
          <GraderRow
            key={index}
            name={`grader ${index + 1}`}
            field={`${field}.${index}`}
            grader={grader}
            onChange={(changed) => onChange(graders.with(index, changed))}
            onRemove={() => change(graders.toSpliced(index, 1), ":scope > button")}
          />
        ))}
      </ol>
      {!graders.length && problem}
      <Button
        icon={Plus}
        disabled={graders.length >= 50}
        onClick={() => change([...graders, BLANK_GRADER], "li:last-child select")}
      >
        Add a grader
      </Button>
    </fieldset>
  );
}
