import { type ReactElement, useState } from "react";
import { Button } from "../ui/button.tsx";
import { useCommand } from "../ui/commands.ts";
import { lazyModule } from "../ui/lazy-module.ts";
import styles from "./mode-button.module.css";
import { useSandbox } from "./sandbox-notice.tsx";
import { MODES, usePermissions } from "./use-permissions.ts";

const usePanel = lazyModule(() => import("./mode-panel.tsx"));

export function ModeButton(): ReactElement | null {
  const { mode } = usePermissions();
  const lacksSandbox = useSandbox()?.works === false;
  const [isOpen, setIsOpen] = useState(false);
  const panel = usePanel(isOpen);
  useCommand({ id: "permissions", title: "Change the permissions", shortcut: "g p", run: () => setIsOpen(true) });
  if (!mode) return null;
  const { name, icon } = MODES[mode];
  const button = (
    <Button
      variant="quiet"
      icon={icon}
      aria-label={`Permissions: ${name}${lacksSandbox ? " No sandbox" : ""}`}
      onClick={() => setIsOpen(!isOpen)}
    >
      {name} {lacksSandbox && <span className={styles.warning}>No sandbox</span>}
    </Button>
  );
  return panel ? <panel.ModePopover trigger={button} open={isOpen} onOpenChange={setIsOpen} /> : button;
}
