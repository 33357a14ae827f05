import { isToolOn, type ToolDefinition } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { lazy, type ReactElement, Suspense, useDeferredValue, useMemo, useRef, useState } from "react";
import { create } from "zustand";
import { useSelection } from "../data/navigation.ts";
import { ensureSession } from "../data/new-session.ts";
import { useResends } from "../data/recording.ts";
import { useIsAdministrator, useToolList } from "../data/server-queries.ts";
import { useSession, useSessionStore, useShownLeafId } from "../data/session-context.ts";
import { useIsSubagent, useTree } from "../data/session-queries.ts";
import { useSettings } from "../data/settings.ts";
import { IconButton } from "../ui/button.tsx";
import { Pane, Placeholder } from "../ui/pane.tsx";
import { ToolRow } from "./tool-row.tsx";
import { countToolUse, type PathUse, type ToolUse } from "./tool-use.ts";
import styles from "./tools-pane.module.css";

const Sources = lazy(async () => ({ default: (await import("./sources.tsx")).Sources }));
const AgentTools = lazy(async () => ({ default: (await import("./agent-tools.tsx")).AgentTools }));
const AddDialog = lazy(async () => ({ default: (await import("./add-dialog.tsx")).AddDialog }));
const RunDialog = lazy(async () => ({ default: (await import("./run-dialog.tsx")).RunDialog }));

const ONLY_IN_A_RUN = ["delegate", "ask_user", "find_tools"];

/** Kept outside the pane, which is remounted when a session has to be created for the tool to run in. */
const useToolToRun = create<{ tool: ToolDefinition; sessionId: string } | undefined>(() => undefined);

/** By tool name, over the whole shown path, of which the chat may have loaded only the end. */
function useToolUse(): ReadonlyMap<string, ToolUse> {
  // A move to another branch walks its whole path, so the count waits until the chat has been drawn.
  const tree = useDeferredValue(useTree().tree);
  const leafId = useDeferredValue(useShownLeafId());
  const last = useRef<PathUse>(undefined);
  return useMemo(() => {
    last.current = countToolUse(tree.current.nodes, leafId ?? null, last.current);
    return last.current.byTool;
  }, [tree, leafId]);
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
  const isAdministrator = useIsAdministrator();
  const { data: list, error } = useToolList();
  const { form } = useSettings();
  const uses = useToolUse();
  const selectedName = useSelectedToolName();
  const { sessionId } = useSessionStore();
  const isSubagent = useIsSubagent();
  const toRun = useToolToRun();
  const [isAdding, setIsAdding] = useState(false);
  const openDialog = useMutation({
    mutationFn: async (tool: ToolDefinition) => useToolToRun.setState({ tool, sessionId: await ensureSession() }),
  });
  if (useResends())
    return (
      <Suspense>
        <AgentTools uses={uses} selectedName={selectedName} />
      </Suspense>
    );
  if (!list) {
    return (
      <Pane title="Tools">
        <Placeholder error={error}>Loading…</Placeholder>
      </Pane>
    );
  }
  const { tools, ownTools, mcpServers, skills, agents } = list;
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const grouped = new Set([...ownTools.map(({ tool }) => tool), ...mcpServers.flatMap((server) => server.tools)]);
  const sources = [...ownTools, ...mcpServers, ...skills, ...agents];
  const failedCount = sources.filter((source) => source.error).length;
  const onCount = tools.filter(({ name }) => isToolOn(form, name)).length;
  const row = (name: string): ReactElement => (
    <ToolRow
      key={name}
      name={name}
      tool={byName.get(name)}
      use={uses.get(name)}
      isSelected={name === selectedName}
      isOff={byName.has(name) && !isToolOn(form, name)}
      reworded={form.toolDescriptions?.[name]}
      onRun={isSubagent || ONLY_IN_A_RUN.includes(name) ? undefined : openDialog.mutate}
    />
  );
  const aside = (
    <>
      {failedCount > 0 && <span className={styles.failed}>{failedCount} not loaded ·</span>}
      {onCount < tools.length ? `${onCount} of ${tools.length} on` : tools.length}
      {isAdministrator && <IconButton icon={Plus} label="Add a tool" onClick={() => setIsAdding(true)} />}
    </>
  );
  const builtIn = [...new Set([...byName.keys(), ...uses.keys()])].filter((name) => !grouped.has(name)).map(row);
  return (
    <Pane title="Tools" aside={aside}>
      <ul className={styles.list}>
        <Suspense>{sources.length > 0 ? <Sources list={list} row={row} builtIn={builtIn} /> : builtIn}</Suspense>
      </ul>
      <Suspense>
        {isAdding && <AddDialog onClose={() => setIsAdding(false)} />}
        {toRun && sessionId && toRun.sessionId === sessionId && (
          <RunDialog
            sessionId={sessionId}
            tool={byName.get(toRun.tool.name) ?? toRun.tool}
            onClose={() => useToolToRun.setState(undefined, true)}
          />
        )}
      </Suspense>
    </Pane>
  );
}
