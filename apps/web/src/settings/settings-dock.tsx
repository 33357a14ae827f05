import { SlidersHorizontal } from "lucide-react";
import { lazy, type ReactElement, Suspense } from "react";
import { create } from "zustand";
import { useCommand } from "../data/commands.ts";
import { focusBox } from "../data/drafts.ts";
import { showPane } from "../data/navigation.ts";
import { useSettings, useSettleEdits } from "../data/settings.ts";
import { SETTING_LABELS } from "../data/settings-form.ts";
import { Button } from "../ui/button.tsx";
import styles from "./settings-dock.module.css";

const SettingsPanel = lazy(async () => ({ default: (await import("./settings-panel.tsx")).SettingsPanel }));

const useIsOpen = create<boolean>(() => false);

function toggle(): void {
  if (useIsOpen.getState()) focusBox();
  else showPane("chat");
  useIsOpen.setState((isOpen) => !isOpen, true);
}

/** The settings open between the chat and the input, so that both stay in view while a prompt is tuned. */
export function SettingsDock(): ReactElement {
  useSettleEdits();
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
