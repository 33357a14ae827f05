import type { ReactElement } from "react";
import { useCommand } from "../data/commands.ts";
import { useSettings } from "../data/settings.ts";
import { SETTING_LABELS } from "../data/settings-form.ts";
import styles from "./run-switches.module.css";

function RunSwitch({ name, hint }: { name: "plan" | "judge"; hint: string }): ReactElement {
  const { form, edit } = useSettings();
  const isOn = Boolean(form[name]);
  const toggle = (): void => edit({ [name]: isOn ? null : true });
  useCommand({ id: `settings.${name}`, title: `Switch ${SETTING_LABELS[name]} ${isOn ? "off" : "on"}`, run: toggle });
  return (
    <button type="button" role="switch" className={styles.switch} aria-checked={isOn} title={hint} onClick={toggle}>
      <i />
      {SETTING_LABELS[name]}
    </button>
  );
}

export function RunSwitches(): ReactElement {
  return (
    <div className={styles.switches}>
      <RunSwitch name="plan" hint="Make a plan before the work" />
      <RunSwitch name="judge" hint="Have each answer checked, and sent back at most twice" />
    </div>
  );
}
