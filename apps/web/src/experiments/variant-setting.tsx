import { ReasoningEffort } from "@coppice/protocol";
import { X } from "lucide-react";
import { type ReactElement, useState } from "react";
import { useToolList } from "../data/server-queries.ts";
import { SETTING_LABELS, type SettingName, type SettingsEdits } from "../data/settings-form.ts";
import { IconButton } from "../ui/button.tsx";
import styles from "./form.module.css";
import { useProblem } from "./problems.tsx";

interface ControlProps {
  name: SettingName;
  edits: SettingsEdits;
  edit(edits: SettingsEdits): void;
  control: { "aria-label": string; "aria-invalid": boolean };
}

function ToolChoices({ name, edits, edit, control }: ControlProps & { name: "tools" | "toolsOff" }): ReactElement {
  const known = useToolList().data?.tools.map((tool) => tool.name) ?? [];
  const chosen = edits[name] ?? [];
  const toggle = (tool: string): void =>
    edit({ [name]: chosen.includes(tool) ? chosen.filter((each) => each !== tool) : [...chosen, tool] });
  return (
    <fieldset className={styles.tools} aria-label={control["aria-label"]}>
      {[...new Set([...known, ...chosen])].map((tool) => (
        <label key={tool}>
          <input type="checkbox" checked={chosen.includes(tool)} onChange={() => toggle(tool)} />
          <code>{tool}</code>
        </label>
      ))}
    </fieldset>
  );
}

function ToolDescriptions({ edits, edit, control }: ControlProps): ReactElement {
  const tools = useToolList().data?.tools ?? [];
  const reworded = edits.toolDescriptions ?? {};
  const [chosen, setChosen] = useState(Object.keys(reworded)[0]);
  const { name = "", description } = tools.find((tool) => tool.name === chosen) ?? tools[0] ?? {};
  return (
    <div className={styles.stack}>
      <select aria-label="Tool to describe" value={name} onChange={({ target }) => setChosen(target.value)}>
        {tools.map((tool) => (
          <option key={tool.name} value={tool.name}>
            {tool.name}
            {tool.name in reworded && " (reworded)"}
          </option>
        ))}
      </select>
      <textarea
        dir="auto"
        value={reworded[name] ?? description}
        onChange={({ target }) => edit({ toolDescriptions: { ...reworded, [name]: target.value } })}
        {...control}
      />
    </div>
  );
}

function Control(props: ControlProps): ReactElement {
  const { name, edits, edit, control } = props;
  const type = ({ target }: { target: { value: string } }): void => edit({ [name]: target.value });
  switch (name) {
    case "systemPrompt":
      return (
        <textarea dir="auto" placeholder="No system prompt" value={edits[name] ?? ""} onChange={type} {...control} />
      );
    case "tools":
    case "toolsOff":
      return <ToolChoices {...props} name={name} />;
    case "toolDescriptions":
      return <ToolDescriptions {...props} />;
    case "plan":
    case "judge":
      return (
        <input
          type="checkbox"
          checked={Boolean(edits[name])}
          onChange={({ target }) => edit({ [name]: target.checked })}
          {...control}
        />
      );
    case "reasoningEffort":
      return (
        <select
          value={edits[name] ?? ""}
          onChange={({ target }) => edit({ [name]: ReasoningEffort.safeParse(target.value).data ?? null })}
          {...control}
        >
          <option value="">Default</option>
          {ReasoningEffort.options.map((effort) => (
            <option key={effort}>{effort}</option>
          ))}
        </select>
      );
    default:
      return <input inputMode="decimal" placeholder="Default" value={edits[name] ?? ""} onChange={type} {...control} />;
  }
}

interface VariantSettingProps extends Omit<ControlProps, "control"> {
  index: number;
  onRemove(): void;
}

/** One setting that a variant changes. */
export function VariantSetting({ index, onRemove, ...rest }: VariantSettingProps): ReactElement {
  const label = SETTING_LABELS[rest.name];
  const [control, problem] = useProblem(`variants.${index}.${rest.name}`);
  const fullLabel = `${label} of variant ${index + 1}`;
  return (
    <div className={styles.setting} data-setting={rest.name}>
      <span>{label}</span>
      <Control {...rest} control={{ ...control, "aria-label": fullLabel }} />
      <IconButton icon={X} label={`Do not change the ${fullLabel.toLowerCase()}`} onClick={onRemove} />
      {problem}
    </div>
  );
}
