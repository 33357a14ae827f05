import { type EditedCalls, parseJson } from "@coppice/protocol";
import { Trash2 } from "lucide-react";
import type { KeyboardEvent, ReactElement } from "react";
import type { CallDraft } from "../data/call-drafts.ts";
import { IconButton } from "../ui/button.tsx";
import styles from "./recording.module.css";

function argumentsOf({ json }: CallDraft): Record<string, unknown> | undefined {
  const value = parseJson(json);
  return typeof value === "object" && value !== null && !Array.isArray(value) ? { ...value } : undefined;
}

function problemOf(draft: CallDraft): string | undefined {
  if (!draft.name.trim()) return "A call needs the name of a tool.";
  return argumentsOf(draft) ? undefined : "The arguments must be a JSON object.";
}

/** Undefined while one of them has a problem. */
export function callsOf(drafts: readonly CallDraft[]): EditedCalls | undefined {
  if (drafts.some(problemOf)) return undefined;
  return drafts.map((draft) => ({ id: draft.id, name: draft.name, arguments: argumentsOf(draft) ?? {} }));
}

interface CallsEditorProps {
  calls: CallDraft[];
  onChange(calls: CallDraft[]): void;
  onKeyDown?(event: KeyboardEvent): void;
}

export function CallsEditor({ calls, onChange, onKeyDown }: CallsEditorProps): ReactElement[] {
  return calls.map((call, index) => {
    const problem = problemOf(call);
    return (
      <fieldset key={call.id} className={styles.call} aria-label={`Call ${index + 1}`} onKeyDown={onKeyDown}>
        <input
          className={styles.field}
          aria-label="Tool"
          spellCheck={false}
          value={call.name}
          onChange={({ target }) => onChange(calls.with(index, { ...call, name: target.value }))}
        />
        <IconButton icon={Trash2} label="Remove this call" onClick={() => onChange(calls.toSpliced(index, 1))} />
        <textarea
          className={styles.field}
          aria-label="Arguments"
          spellCheck={false}
          value={call.json}
          onChange={({ target }) => onChange(calls.with(index, { ...call, json: target.value }))}
        />
        {problem && <p role="alert">{problem}</p>}
      </fieldset>
    );
  });
}
