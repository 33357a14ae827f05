import { type EditedCalls, isObject, parseJson } from "@coppice/protocol";
import { Plus, Trash2 } from "lucide-react";
import { type KeyboardEvent, type ReactElement, useState } from "react";
import type { CallDraft } from "../data/call-drafts.ts";
import { Button, IconButton } from "../ui/button.tsx";
import styles from "./calls-editor.module.css";

function argumentsOf({ json }: CallDraft): Record<string, unknown> | undefined {
  const value = parseJson(json);
  return isObject(value) ? value : undefined;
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

export function CallsEditor({ calls, onChange, onKeyDown }: CallsEditorProps): ReactElement {
  const [addedId, setAddedId] = useState<string>();
  function add(): void {
    // The server gives a new call its real id.
    const id = `new ${Math.random()}`;
    setAddedId(id);
    onChange([...calls, { id, name: "", json: "{}" }]);
  }
  const fields = calls.map((call, index) => {
    const problem = problemOf(call);
    return (
      <fieldset key={call.id} className={styles.call} aria-label={`Call ${index + 1}`} onKeyDown={onKeyDown}>
        <input
          aria-label="Tool"
          placeholder="Tool"
          // biome-ignore lint/a11y/noAutofocus: the user has just added this call
          autoFocus={call.id === addedId}
          spellCheck={false}
          value={call.name}
          onChange={({ target }) => onChange(calls.with(index, { ...call, name: target.value }))}
        />
        <IconButton icon={Trash2} label="Remove this call" onClick={() => onChange(calls.toSpliced(index, 1))} />
        <textarea
          aria-label="Arguments"
          spellCheck={false}
          value={call.json}
          onChange={({ target }) => onChange(calls.with(index, { ...call, json: target.value }))}
        />
        {problem && <p role="alert">{problem}</p>}
      </fieldset>
    );
  });
  return (
    <>
      {fields}
      <div>
        <Button variant="quiet" icon={Plus} onClick={add}>
          Add a call
        </Button>
      </div>
    </>
  );
}
