import { type ChangeEvent, type ReactElement, useId } from "react";
import setting from "../settings/setting.module.css";
import type { ArgumentField } from "./argument-form.ts";
import styles from "./run-dialog.module.css";

interface ArgumentInputProps {
  field: ArgumentField;
  text: string;
  onChange(text: string): void;
}

export function ArgumentInput({ field, text, onChange }: ArgumentInputProps): ReactElement {
  const { name, kind, choices, isRequired, description } = field;
  const id = useId();
  const fallback = field.default === undefined ? "" : `Default: ${JSON.stringify(field.default)}`;
  const control = {
    id,
    value: text,
    className: setting.control,
    "aria-describedby": `${id}-hint`,
    "aria-required": isRequired,
    onChange: (event: ChangeEvent<{ value: string }>) => onChange(event.target.value),
  };
  const notes = [!choices && kind !== "text" && (kind === "json" ? "JSON" : kind), !isRequired && "optional"];
  return (
    <div className={styles.argument}>
      <div>
        <label htmlFor={id}>{name}</label> {notes.filter(Boolean).join(" · ")}
      </div>
      {choices ? (
        <select {...control}>
          <option value="">{fallback || (isRequired ? "Choose…" : "Not set")}</option>
          {choices.map((choice) => (
            <option key={JSON.stringify(choice)} value={JSON.stringify(choice)}>
              {String(choice)}
            </option>
          ))}
        </select>
      ) : kind === "number" ? (
        <input {...control} placeholder={fallback} autoComplete="off" />
      ) : (
        <textarea {...control} placeholder={fallback} rows={1} spellCheck={false} />
      )}
      <p id={`${id}-hint`}>{description}</p>
    </div>
  );
}
