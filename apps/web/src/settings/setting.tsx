import { RotateCcw } from "lucide-react";
import { type ReactElement, type ReactNode, useId } from "react";
import { useSettings } from "../data/settings.ts";
import { SETTING_LABELS, type SettingName } from "../data/settings-form.ts";
import styles from "./setting.module.css";

export function ResetButton({ what, onClick }: { what: string; onClick(): void }): ReactElement {
  return (
    <button
      type="button"
      className={styles.reset}
      aria-label={`Reset ${what}`}
      title="Back to the default"
      onClick={onClick}
    >
      <RotateCcw />
      Reset
    </button>
  );
}

interface ControlProps {
  id: string;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

interface SettingProps {
  name: SettingName;
  hint?: ReactNode;
  children(control: ControlProps): ReactNode;
}

/** A control with its label, its way back to the default, and what is wrong with its value. */
export function Setting({ name, hint, children }: SettingProps): ReactElement {
  const id = useId();
  const { customised, problems, edit } = useSettings();
  const problem = problems[name];

  function reset(): void {
    edit({ [name]: null });
    document.getElementById(id)?.focus();
  }

  return (
    <div className={styles.setting} data-name={name} data-customised={customised.includes(name)}>
      <div className={styles.heading}>
        <label htmlFor={id}>{SETTING_LABELS[name]}</label>
        {customised.includes(name) && <ResetButton what={SETTING_LABELS[name].toLowerCase()} onClick={reset} />}
      </div>
      {children({ id, "aria-invalid": Boolean(problem), "aria-describedby": `${id}-note` })}
      <p id={`${id}-note`} role={problem && "alert"}>
        {problem ?? hint}
      </p>
    </div>
  );
}
