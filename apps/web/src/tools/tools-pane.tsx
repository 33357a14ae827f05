import { previewOf, type ToolDefinition } from "@coppice/protocol";
import { CircleHelp, Eye, Pencil } from "lucide-react";
import { type ReactElement, useRef } from "react";
import { useSelection } from "../data/navigation.ts";
import { useTools } from "../data/server-queries.ts";
import { useSession } from "../data/session-context.ts";
import { useSettings } from "../data/settings.ts";
import { useDisclosure } from "../ui/disclosure.ts";
import { formatCount } from "../ui/format.ts";
import { Pane, Placeholder } from "../ui/pane.tsx";
import { Definition, Failures } from "./tool-details.tsx";
import styles from "./tools-pane.module.css";
import { type ToolUse, useToolUse } from "./use-tool-use.ts";

interface ToolRowProps {
  name: string;
  /** Absent for a name that the model called and no tool has. */
  tool?: ToolDefinition;
  use?: ToolUse;
  isSelected: boolean;
}

function ToolRow({ name, tool, use, isSelected }: ToolRowProps): ReactElement {
  const { form } = useSettings();
  const [isOpen, toggle] = useDisclosure(`tool ${name}`);
  const row = useRef<HTMLLIElement>(null);
  const isOff = Boolean(tool && form.tools && !form.tools.includes(name));
  const reworded = tool && form.toolDescriptions?.[name];
  const failures = use?.failures ?? [];
  return (
    <li ref={row}>
      <button
        type="button"
        className={styles.tool}
        aria-expanded={isOpen}
        data-selected={isSelected}
        data-off={isOff}
        onClick={() => {
          toggle();
          // The pane is short, so what has just unfolded would lie below its edge.
          requestAnimationFrame(() => row.current?.scrollIntoView({ block: "nearest" }));
        }}
      >
        {!tool ? (
          <CircleHelp />
        ) : tool.readOnly ? (
          <Eye role="img" aria-label="Only reads" />
        ) : (
          <Pencil role="img" aria-label="Makes changes" />
        )}
        <code>{previewOf(name, 32)}</code>
        {isOff && <span className={styles.off}>off</span>}
        <span className="truncate">{tool ? !isOpen && (reworded ?? tool.description) : "There is no such tool"}</span>
        {use && <span className={styles.calls}>{formatCount(use.calls, "call")}</span>}
        {failures.length > 0 && <span className={styles.failed}>{failures.length} failed</span>}
      </button>
      {isOpen && (
        <div className={styles.details}>
          {failures.length > 0 && <Failures failures={failures} />}
          {tool && <Definition tool={tool} reworded={reworded} />}
        </div>
      )}
    </li>
  );
}

function useSelectedToolName(): string | undefined {
  const { entryId = "", runId = "", toolCallId } = useSelection() ?? {};
  const outlines = useSession((state) => state.outlines);
  const ofNode = useSession(({ tree }) => tree.current.nodes.get(entryId)?.toolName);
  const events = toolCallId ? (outlines.current.get(runId) ?? []) : [];
  return (
    ofNode ?? events.filter((event) => "toolName" in event).find((event) => event.toolCallId === toolCallId)?.toolName
  );
}

export function ToolsPane(): ReactElement {
  const { data: tools, error } = useTools();
  const { form } = useSettings();
  const uses = useToolUse();
  const selectedName = useSelectedToolName();
  if (!tools) {
    return (
      <Pane title="Tools">
        <Placeholder error={error}>Loading…</Placeholder>
      </Pane>
    );
  }
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const onCount = tools.filter(({ name }) => form.tools?.includes(name) ?? true).length;
  return (
    <Pane title="Tools" aside={onCount < tools.length ? `${onCount} of ${tools.length} on` : tools.length}>
      <ul className={styles.list}>
        {[...new Set([...byName.keys(), ...uses.keys()])].map((name) => (
          <ToolRow
            key={name}
            name={name}
            tool={byName.get(name)}
            use={uses.get(name)}
            isSelected={name === selectedName}
          />
        ))}
      </ul>
    </Pane>
  );
}
