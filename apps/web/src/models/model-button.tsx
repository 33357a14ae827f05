import { ChevronDown } from "lucide-react";
import { type ReactElement, useState } from "react";
import { lazyModule } from "../content/lazy-module.ts";
import { useCommand } from "../data/commands.ts";
import { useSettings } from "../data/settings.ts";
import { Button } from "../ui/button.tsx";
import styles from "./model-button.module.css";
import { useNextModel } from "./use-next-model.ts";

const usePicker = lazyModule(() => import("./model-picker.tsx"));

export function ModelButton(): ReactElement | null {
  const { name } = useNextModel();
  const effort = useSettings().form.reasoningEffort;
  const [isOpen, setIsOpen] = useState(false);
  const picker = usePicker(isOpen);
  useCommand({ id: "model.choose", title: "Choose the model", run: () => setIsOpen(true) });
  if (!name) return null;
  const button = (
    <Button variant="quiet" title="Choose the model" onClick={() => setIsOpen(!isOpen)}>
      <span className={`${styles.name} truncate`}>{name}</span>
      {effort && <span className={styles.effort}>{effort}</span>}
      <ChevronDown />
    </Button>
  );
  return picker ? <picker.ModelPicker trigger={button} open={isOpen} onOpenChange={setIsOpen} /> : button;
}

export function PendingModel(): ReactElement | null {
  const { name, isPending } = useNextModel();
  if (!isPending) return null;
  return (
    <span className={`${styles.pending} truncate`} title={`The next run uses ${name}`}>
      Next: {name}
    </span>
  );
}
