import { ChevronDown, SlidersHorizontal } from "lucide-react";
import { lazy, type ReactElement, Suspense, useState } from "react";
import { create } from "zustand";
import { focusMessageBox } from "../data/drafts.ts";
import { showPane } from "../data/navigation.ts";
import { useDropAppliedEdits, useNextModel, useSettings } from "../data/settings.ts";
import { SETTING_LABELS } from "../data/settings-form.ts";
import { Button } from "../ui/button.tsx";
import { useCommand } from "../ui/commands.ts";
import { lazyModule } from "../ui/lazy-module.ts";
import styles from "./settings-controls.module.css";

const SettingsPanel = lazy(async () => ({ default: (await import("./settings-panel.tsx")).SettingsPanel }));

const useIsOpen = create<boolean>(() => false);

function toggle(): void {
  if (useIsOpen.getState()) focusMessageBox();
  else showPane("chat");
  useIsOpen.setState((isOpen) => !isOpen, true);
}

/** The settings open between the chat and the input, so that both stay in view while a prompt is tuned. */
export function SettingsDock(): ReactElement {
  useDropAppliedEdits();
  useCommand({ id: "settings.toggle", title: "Show or hide the settings", shortcut: "$mod+;", run: toggle });
  return <Suspense>{useIsOpen() && <SettingsPanel onClose={toggle} />}</Suspense>;
}

export function SettingsButton(): ReactElement {
  const { customised: all, problems } = useSettings();
  // These two have their own switches beside this button.
  const customised = all.filter((name) => name !== "plan" && name !== "judge");
  const names = customised.map((name) => SETTING_LABELS[name]).join(", ");
  return (
    <Button
      variant="quiet"
      icon={SlidersHorizontal}
      aria-expanded={useIsOpen()}
      title={names ? `Not the default: ${names}` : undefined}
      onClick={toggle}
    >
      Settings
      {names && (
        <span className={styles.count} data-bad={Object.keys(problems).length > 0}>
          {customised.length} changed
        </span>
      )}
    </Button>
  );
}

const usePicker = lazyModule(() => import("../models/model-picker.tsx"));

export function ModelButton(): ReactElement | null {
  const { name } = useNextModel();
  const effort = useSettings().form.reasoningEffort;
  const [isOpen, setIsOpen] = useState(false);
  const picker = usePicker(isOpen);
  useCommand({ id: "model.choose", title: "Choose the model", run: () => setIsOpen(true) });
  if (!name) return null;
  const button = (
    <Button variant="quiet" title="Choose the model" onClick={() => setIsOpen(!isOpen)}>
      <span className={`${styles.modelName} truncate`}>{name}</span>
      {effort && <span className={styles.effort}>{effort}</span>}
      <ChevronDown />
    </Button>
  );
  return picker ? <picker.ModelPicker trigger={button} open={isOpen} onOpenChange={setIsOpen} /> : button;
}

/**
 * Appears when the settings are open, and stays once it has been on, since it costs model calls and must be visible.
 */
function RunSwitch({ name, hint }: { name: "plan" | "judge"; hint: string }): ReactElement | null {
  const { form, edit } = useSettings();
  const isOn = Boolean(form[name]);
  const toggle = (): void => edit({ [name]: isOn ? null : true });
  useCommand({ id: `settings.${name}`, title: `Switch ${SETTING_LABELS[name]} ${isOn ? "off" : "on"}`, run: toggle });
  const [hasBeenOn, setHasBeenOn] = useState(isOn);
  if (isOn && !hasBeenOn) setHasBeenOn(true);
  if (!useIsOpen() && !hasBeenOn) return null;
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
