import { Plus, SlidersHorizontal, X } from "lucide-react";
import { type ReactElement, useRef } from "react";
import { flushSync } from "react-dom";
import { useToolList } from "../data/server-queries.ts";
import { SETTING_LABELS, type SettingName, type SettingsEdits } from "../data/settings-form.ts";
import { ModelButton } from "../models/model-button.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import letterStyles from "../ui/letter.module.css";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { settingNamesOf, type VariantDraft } from "./draft.ts";
import styles from "./form.module.css";
import { useProblem } from "./problems.tsx";
import { VariantSetting } from "./variant-setting.tsx";

const MOST = 16;
const SETTINGS = (Object.keys(SETTING_LABELS) as SettingName[]).filter((name) => name !== "model");

/** What the cases run with where a variant changes nothing. */
export interface Defaults {
  model?: string;
  systemPrompt: string;
  /** They are those of the entry that the form was opened for, and not the server's. */
  areOfEntry?: boolean;
}

interface VariantCardProps {
  index: number;
  variant: VariantDraft;
  defaults: Defaults;
  onChange(variant: VariantDraft): void;
  onRemove: (() => void) | undefined;
}

function VariantCard({ index, variant, defaults, onChange, onRemove }: VariantCardProps): ReactElement {
  const card = useRef<HTMLLIElement>(null);
  const { edits } = variant;
  const subject = `variant ${index + 1}`;
  const shown = settingNamesOf(edits).filter((name) => name !== "model");
  const [nameControl, nameProblem] = useProblem(`variants.${index}.name`);
  const [, otherProblem] = useProblem(`variants.${index}`, undefined, ["name", ...shown]);
  const tools = useToolList().data?.tools.map(({ name }) => name);
  const edit = (more: SettingsEdits): void => onChange({ ...variant, edits: { ...edits, ...more } });

  function add(name: SettingName): void {
    const starts: SettingsEdits = { systemPrompt: defaults.systemPrompt, plan: true, judge: true, tools };
    flushSync(() => edit({ [name]: starts[name] ?? null }));
    card.current?.querySelector<HTMLElement>(`[data-setting=${name}] :is(input, textarea, select)`)?.focus();
  }

  function remove(name: SettingName): void {
    const { [name]: _, ...others } = edits;
    onChange({ ...variant, edits: others });
    card.current?.querySelector("input")?.focus();
  }

  return (
    <li ref={card} className={styles.variant}>
      <div className={styles.variantHead}>
        <span className={letterStyles.letter}>{index + 1}</span>
        <input
          aria-label={`Name of ${subject}`}
          autoComplete="off"
          value={variant.name}
          onChange={({ target }) => onChange({ ...variant, name: target.value })}
          {...nameControl}
        />
        <ModelButton of={subject} model={edits.model ?? defaults.model} onChoose={(model) => edit({ model })} />
        <Menu trigger={<IconButton icon={SlidersHorizontal} label={`Change a setting of ${subject}`} />}>
          {SETTINGS.map((name) => (
            <MenuItem key={name} disabled={name in edits} onSelect={() => add(name)}>
              {SETTING_LABELS[name]}
            </MenuItem>
          ))}
        </Menu>
        <IconButton icon={X} label={`Remove ${subject}`} disabled={!onRemove} onClick={onRemove} />
      </div>
      {nameProblem}
      {otherProblem}
      {shown.map((name) => (
        <VariantSetting key={name} {...{ index, name, edits, edit }} onRemove={() => remove(name)} />
      ))}
    </li>
  );
}

interface VariantsEditorProps {
  variants: VariantDraft[];
  defaults: Defaults;
  onChange(variants: VariantDraft[]): void;
}

export function VariantsEditor({ variants, defaults, onChange }: VariantsEditorProps): ReactElement {
  function add(): void {
    const { key = 0, edits = {} } = variants.at(-1) ?? {};
    onChange([...variants, { key: key + 1, name: `variant ${key + 2}`, edits }]);
  }
  return (
    <fieldset className={styles.group}>
      <legend>Variants</legend>
      <p className={styles.hint}>Each is compared with the first.</p>
      <ol>
        {variants.map((variant, index) => (
          <VariantCard
            key={variant.key}
            {...{ index, variant, defaults }}
            onChange={(changed) => onChange(variants.with(index, changed))}
            onRemove={variants.length > 1 ? () => onChange(variants.toSpliced(index, 1)) : undefined}
          />
        ))}
      </ol>
      <Button icon={Plus} data-repeats disabled={variants.length >= MOST} onClick={add}>
        Add a variant
      </Button>
    </fieldset>
  );
}
