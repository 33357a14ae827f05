import { ChevronDown } from "lucide-react";
import { type ReactElement, useState } from "react";
import { Button } from "../ui/button.tsx";
import { Popover } from "../ui/popover.tsx";
import styles from "./model-list.module.css";
import { ModelChoices } from "./model-picker.tsx";

interface ModelButtonProps {
  /** Such as `fork 2`. */
  of: string;
  model: string | undefined;
  onChoose(model: string): void;
}

/** Chooses the model of one row of a form. */
export function ModelButton({ of, model, onChoose }: ModelButtonProps): ReactElement {
  const [isChoosing, setIsChoosing] = useState(false);
  const shown = model ?? "Its own model";
  return (
    <Popover
      label="Model picker"
      align="end"
      open={isChoosing}
      onOpenChange={setIsChoosing}
      trigger={
        <Button variant="quiet" aria-label={`Model of ${of}: ${shown}`} title={shown}>
          <span className="truncate">{shown}</span>
          <ChevronDown />
        </Button>
      }
    >
      <div className={styles.picker}>
        <ModelChoices
          model={model}
          onChoose={(name) => {
            onChoose(name);
            setIsChoosing(false);
          }}
        />
      </div>
    </Popover>
  );
}
