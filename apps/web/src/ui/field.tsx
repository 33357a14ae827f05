import { type ComponentProps, type ReactElement, useId } from "react";
import styles from "./field.module.css";

interface FieldProps extends Omit<ComponentProps<"input">, "className"> {
  label: string;
  hint?: string;
}

export function Field({ label, hint, ...rest }: FieldProps): ReactElement {
  const id = useId();
  return (
    <div className={styles.field}>
      <label htmlFor={id}>{label}</label>
      <input id={id} aria-describedby={hint && `${id}-hint`} autoComplete="off" spellCheck={false} {...rest} />
      {hint && <p id={`${id}-hint`}>{hint}</p>}
    </div>
  );
}
