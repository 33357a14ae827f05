import { useMutation, useQuery } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { client, refresh } from "../data/api.ts";
import { IconButton } from "../ui/button.tsx";
import { ARROW, type Choice, casesOf, choiceOfKept, type Draft } from "./draft.ts";
import styles from "./form.module.css";
import { useProblem } from "./problems.tsx";
import { keptCasesQuery } from "./queries.ts";

interface CasesEditorProps {
  draft: Draft;
  edit(change: Partial<Draft>): void;
}

export function CasesEditor({ draft, edit }: CasesEditorProps): ReactElement {
  const { offered, chosen, lines } = draft;
  const kept = useQuery(keptCasesQuery).data?.cases.map(choiceOfKept) ?? [];
  const [control, problem] = useProblem("cases", ({ path, message }) => {
    const cases = casesOf(draft);
    const [, index, ...part] = path.split(".");
    if (index === undefined) return cases.length ? undefined : "Type a case, or choose a kept one.";
    return [`Case ${cases[Number(index)]?.id ?? Number(index) + 1}`, part.at(-1), message].filter(Boolean).join(": ");
  });
  const without = (key: string): Choice[] => chosen.filter((each) => each.key !== key);
  const forget = useMutation({
    mutationFn: (id: string) => client.call("deleteKeptCase", { id }),
    onSuccess: () => refresh(keptCasesQuery.queryKey),
  });

  const rowOf = (choice: Choice, action?: ReactNode): ReactElement => (
    <li key={choice.key} className={styles.choice}>
      <label>
        <input
          type="checkbox"
          checked={chosen.some(({ key }) => key === choice.key)}
          onChange={({ target }) => edit({ chosen: target.checked ? [...chosen, choice] : without(choice.key) })}
        />
        <span className="truncate">
          {choice.label} <span className={styles.hint}>{choice.detail}</span>
        </span>
      </label>
      {action}
    </li>
  );

  return (
    <fieldset className={styles.group}>
      <legend>Cases</legend>
      <ul className={styles.choices}>
        {offered.map((choice) => rowOf(choice))}
        {kept.map((choice) =>
          rowOf(
            choice,
            <IconButton
              icon={Trash2}
              label={`Delete the kept case ${choice.label}`}
              onClick={() => {
                edit({ chosen: without(choice.key) });
                forget.mutate(choice.key);
              }}
            />,
          ),
        )}
      </ul>
      <textarea
        aria-label="Cases, one a line"
        className={styles.lines}
        dir="auto"
        placeholder={`One prompt a line\nWhat is 6 times 7? ${ARROW} 42`}
        value={lines}
        onChange={({ target }) => edit({ lines: target.value })}
        {...control}
      />
      {problem ?? (
        <p className={styles.hint}>
          After <code>{ARROW}</code> or a tab comes what the answer must contain. Two columns of a spreadsheet can be
          pasted.
        </p>
      )}
    </fieldset>
  );
}
