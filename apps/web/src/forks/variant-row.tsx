import { X } from "lucide-react";
import type { KeyboardEvent, ReactElement } from "react";
import { useNextModel } from "../data/settings.ts";
import { ModelButton } from "../models/model-button.tsx";
import { IconButton } from "../ui/button.tsx";
import { isComposing } from "../ui/keyboard.ts";
import letterStyles from "../ui/letter.module.css";
import styles from "./try-dialog.module.css";

export interface Variant {
  key: number;
  text: string;
  /** Default: the one on screen. */
  model?: string;
  /** Default: the one on screen. */
  systemPrompt?: string;
}

interface VariantRowProps {
  number: number;
  variant: Variant;
  placeholder: string;
  onChange(variant: Variant): void;
  onRemove: (() => void) | undefined;
}

function submitOnModEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !isComposing(event))
    event.currentTarget.form?.requestSubmit();
}

export function VariantRow({ number, variant, placeholder, onChange, onRemove }: VariantRowProps): ReactElement {
  const onScreen = useNextModel().name;
  const model = variant.model ?? onScreen;
  return (
    <li className={styles.variant}>
      <span className={letterStyles.letter}>{number}</span>
      <textarea
        aria-label={`Prompt of fork ${number}`}
        dir="auto"
        rows={2}
        placeholder={placeholder}
        value={variant.text}
        onChange={({ target }) => onChange({ ...variant, text: target.value })}
        onKeyDown={submitOnModEnter}
      />
      <ModelButton of={`fork ${number}`} model={model} onChoose={(name) => onChange({ ...variant, model: name })} />
      <IconButton icon={X} label={`Remove fork ${number}`} disabled={!onRemove} onClick={onRemove} />
      {variant.systemPrompt !== undefined && (
        <label className={styles.systemPrompt}>
          System prompt
          <textarea
            aria-label={`System prompt of fork ${number}`}
            dir="auto"
            rows={3}
            placeholder="No system prompt"
            value={variant.systemPrompt}
            onChange={({ target }) => onChange({ ...variant, systemPrompt: target.value })}
            onKeyDown={submitOnModEnter}
          />
        </label>
      )}
    </li>
  );
}
