import { CirclePause } from "lucide-react";
import type { ReactElement } from "react";
import { useChangeRecording, useRecording } from "../data/recording-queries.ts";
import { IconButton } from "../ui/button.tsx";
import { Pane, Placeholder } from "../ui/pane.tsx";
import { Switch } from "../ui/switch.tsx";
import { ToolRow } from "./tool-row.tsx";
import type { ToolUse } from "./tool-use.ts";
import styles from "./tools-pane.module.css";

interface AgentToolsProps {
  uses: ReadonlyMap<string, ToolUse>;
  selectedName: string | undefined;
}

/** A recorded agent's own tools, each with its breakpoint. */
export function AgentTools({ uses, selectedName }: AgentToolsProps): ReactElement {
  const { data: recording, error } = useRecording();
  const change = useChangeRecording();
  const pause = (change.isPending ? change.variables.pause : recording?.pause) ?? false;
  const byName = new Map(recording?.tools.map((tool) => [tool.name, tool]));
  const held = Array.isArray(pause) ? pause : [];
  const names = [...new Set([...byName.keys(), ...uses.keys(), ...held])];

  function toggle(name: string): void {
    const before = pause === true ? names : held;
    const next = before.includes(name) ? before.filter((each) => each !== name) : [...before, name];
    change.mutate({ pause: next.length > 0 && next });
  }

  const aside = (
    <>
      Hold every reply
      <Switch label="Hold every reply" checked={pause === true} onChange={(pause) => change.mutate({ pause })} />
    </>
  );
  return (
    <Pane title="Tools" aside={aside}>
      {names.length > 0 ? (
        <ul className={styles.list}>
          {names.map((name) => (
            <ToolRow
              key={name}
              name={name}
              tool={byName.get(name)}
              use={uses.get(name)}
              isSelected={name === selectedName}
              breakpoint={
                <IconButton
                  icon={CirclePause}
                  label={`Hold replies that call ${name}`}
                  aria-pressed={pause === true || held.includes(name)}
                  onClick={() => toggle(name)}
                />
              }
            />
          ))}
        </ul>
      ) : (
        <Placeholder error={error}>{recording ? "The agent has named no tools." : "Loading…"}</Placeholder>
      )}
    </Pane>
  );
}
