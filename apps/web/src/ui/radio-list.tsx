import { type ReactElement, useId } from "react";
import styles from "./radio-list.module.css";

interface RadioListProps<Value> {
  legend: string;
  choices: readonly { value: Value; name: string; meaning: string }[];
  value: Value | undefined;
  onChange(value: Value): void;
}

/** A few choices, each with a line that says what it means. */
export function RadioList<Value extends string>({
  legend,
  choices,
  value,
  onChange,
}: RadioListProps<Value>): ReactElement {
  const group = useId();
  return (
    <fieldset className={styles.list}>
      <legend>{legend}</legend>
      {choices.map((choice) => (
        <label key={choice.value}>
          <input
            type="radio"
            name={group}
            checked={choice.value === value}
            tabIndex={choice.value === value ? 0 : -1}
            onChange={() => onChange(choice.value)}
          />
          <strong>{choice.name}</strong>
          <span>{choice.meaning}</span>
        </label>
      ))}
    </fieldset>
  );
}
