import type { ToolDefinition } from "@coppice/protocol";
import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactElement, useState } from "react";
import { useToolList } from "../data/server-queries.ts";
import { useSettings } from "../data/settings.ts";
import { Switch } from "../ui/switch.tsx";
import field from "./setting.module.css";
import { ResetButton } from "./setting.tsx";
import styles from "./tool-settings.module.css";

function ToolSetting({ tool, allNames }: { tool: ToolDefinition; allNames: string[] }): ReactElement {
  const { form, edit } = useSettings();
  const [isOpen, setIsOpen] = useState(false);
  const onNames = form.tools ?? allNames;
  const { [tool.name]: reworded, ...otherDescriptions } = form.toolDescriptions ?? {};

  function switchTo(isOn: boolean): void {
    const names = allNames.filter((name) => (name === tool.name ? isOn : onNames.includes(name)));
    edit({ tools: names.length === allNames.length ? null : names });
  }

  function describe(text: string): void {
    const all = text === tool.description ? otherDescriptions : { ...form.toolDescriptions, [tool.name]: text };
    edit({ toolDescriptions: Object.keys(all).length ? all : null });
  }

  return (
    <li className={styles.tool} data-reworded={reworded !== undefined}>
      <div>
        <Switch label={tool.name} checked={onNames.includes(tool.name)} onChange={switchTo} />
        <button
          type="button"
          className={styles.summary}
          title="Edit the description"
          aria-expanded={isOpen}
          onClick={() => setIsOpen(!isOpen)}
        >
          <code>{tool.name}</code> <span className="truncate">{!isOpen && (reworded ?? tool.description)}</span>
          {isOpen ? <ChevronDown /> : <ChevronRight />}
        </button>
        {reworded !== undefined && (
          <ResetButton what={`the description of ${tool.name}`} onClick={() => describe(tool.description)} />
        )}
      </div>
      {isOpen && (
        <textarea
          className={field.control}
          aria-label={`Description of ${tool.name}`}
          rows={3}
          dir="auto"
          value={reworded ?? tool.description}
          onChange={(event) => describe(event.target.value)}
        />
      )}
    </li>
  );
}

export function ToolSettings(): ReactElement {
  const { tools = [], ownTools = [] } = useToolList().data ?? {};
  // The user's own come first, as those are the ones that get tuned.
  const rank = ({ name }: ToolDefinition): number => (ownTools.some(({ tool }) => tool === name) ? 0 : 1);
  const { form, edit } = useSettings();
  const allNames = tools.map(({ name }) => name);
  const onCount = allNames.filter((name) => form.tools?.includes(name) ?? true).length;
  return (
    <div data-name="tools">
      <div className={field.heading}>
        <span>
          Tools · {onCount} of {tools.length} on
        </span>
        {form.tools && <ResetButton what="which tools are on" onClick={() => edit({ tools: null })} />}
      </div>
      <ul className={styles.list}>
        {tools
          .toSorted((a, b) => rank(a) - rank(b))
          .map((tool) => (
            <ToolSetting key={tool.name} tool={tool} allNames={allNames} />
          ))}
      </ul>
    </div>
  );
}
