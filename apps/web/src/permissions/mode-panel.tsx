import { type AllowRule, describeRule, PermissionMode, revealHidden } from "@coppice/protocol";
import { X } from "lucide-react";
import { type ReactElement, useRef } from "react";
import { useIsAdministrator } from "../data/server-queries.ts";
import { IconButton } from "../ui/button.tsx";
import { Popover, type PopoverControl } from "../ui/popover.tsx";
import { RadioList } from "../ui/radio-list.tsx";
import styles from "./mode-panel.module.css";
import { SandboxNotice } from "./sandbox-notice.tsx";
import { MODES, usePermissions } from "./use-permissions.ts";

function nameOf(rule: AllowRule): string {
  return revealHidden(rule.command ? `${describeRule(rule)}: ${rule.command}` : describeRule(rule));
}

function ModePanel(): ReactElement {
  const isAdministrator = useIsAdministrator();
  const { mode, rules, isSaving, setMode, takeBack } = usePermissions();
  const panel = useRef<HTMLDivElement>(null);

  function remove(rule: AllowRule): void {
    // The clicked button is about to go, and the panel would close once the focus has left it.
    panel.current?.querySelector<HTMLElement>("input:checked")?.focus();
    takeBack(rule);
  }

  return (
    <div ref={panel} className={styles.panel}>
      <RadioList
        legend="What the agent may do in this session"
        choices={PermissionMode.options
          .filter((value) => isAdministrator || value !== "allow")
          .map((value) => ({ value, ...MODES[value] }))}
        value={mode}
        onChange={setMode}
      />
      <SandboxNotice />
      {rules.length > 0 && (
        <section className={styles.rules}>
          <h2>Allowed from now on</h2>
          <ul>
            {rules.map((rule, index) => (
              <li key={index}>
                <span>{nameOf(rule)}</span>
                <IconButton
                  icon={X}
                  label={`Take back ${nameOf(rule)}`}
                  disabled={isSaving}
                  onClick={() => remove(rule)}
                />
              </li>
            ))}
          </ul>
        </section>
      )}
    </div>
  );
}

export function ModePopover(props: PopoverControl): ReactElement {
  return (
    <Popover label="Permissions" align="end" {...props}>
      <ModePanel />
    </Popover>
  );
}
