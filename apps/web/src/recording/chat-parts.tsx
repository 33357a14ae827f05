import { type MessageEntry, messageIn, pathTo, treeNodeOf, upFrom } from "@coppice/protocol";
import { ArrowRightLeft, Bot, Disc, SquareTerminal } from "lucide-react";
import { type ReactElement, useMemo } from "react";
import { viewNode } from "../data/navigation.ts";
import { rerunFrom } from "../data/overlays.ts";
import { beginsAside, runAt, useTakeOver } from "../data/recording.ts";
import { useSession, useSessionStore } from "../data/session-context.ts";
import type { SessionState } from "../data/session-store.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Switch } from "../ui/switch.tsx";
import styles from "./recording.module.css";
import { tipOf, useAgentRuns, useLastRerun } from "./runs.ts";

/** An agent's first reply has instructions too, so only one that follows another reply marks a change. */
function followsReply(state: SessionState, { parentId }: MessageEntry): boolean {
  for (const node of upFrom(state.tree.current.nodes, parentId)) {
    if (beginsAside(state, node)) break;
    if (node.kind === "answer" || node.kind === "toolCalls") return true;
  }
  return false;
}

/** What a recording has to say above a message. */
export function Marks({ entry }: { entry: MessageEntry }): ReactElement {
  const message = messageIn(entry);
  const changed = message?.role === "assistant" ? message.instructions : undefined;
  const isHandoff = useSession((state) => changed !== undefined && followsReply(state, entry));
  const aside = useSession(
    (state) =>
      message?.role === "user" && beginsAside(state, treeNodeOf(entry)) && runAt(state, entry.id)?.recorded?.role,
  );
  const tree = useSession((state) => state.tree);
  const lastId = useLastRerun()?.rerun?.lastId ?? null;
  const isReplayed = useMemo(
    () => message?.role === "assistant" && pathTo(tree.current.nodes, lastId).some(({ id }) => id === entry.id),
    [message, tree, lastId, entry.id],
  );
  const what = [changed?.systemPrompt !== undefined && "system prompt", changed?.tools && "tools"].filter(Boolean);
  return (
    <>
      {aside && (
        <p className={styles.mark}>
          <Bot /> {aside === "subagent" ? "A sub-agent begins here" : "A side request begins here"}
        </p>
      )}
      {isHandoff && (
        <p className={styles.mark}>
          <ArrowRightLeft /> Handoff: the {what.join(" and ")} changed
        </p>
      )}
      {isReplayed && (
        <p className={styles.mark}>
          <Disc /> From the record in the last rerun
        </p>
      )}
    </>
  );
}

export function SubagentLink({ toolCallId }: { toolCallId: string }): ReactElement | null {
  const { runId = "" } = useAgentRuns().findLast(({ recorded }) => recorded?.toolCallId === toolCallId) ?? {};
  const tipId = useSession((state) => tipOf(state, runId));
  const isLive = useSession(({ live }) => live.some((run) => run.runId === runId));
  if (!tipId) return null;
  return (
    <div className={styles.subagent}>
      <Button variant="quiet" icon={Bot} onClick={() => viewNode(tipId)}>
        {isLive ? "Watch the sub-agent" : "Open the sub-agent"}
      </Button>
    </div>
  );
}

export function RerunButton({ entryId }: { entryId: string }): ReactElement {
  return <IconButton icon={SquareTerminal} label="Rerun from here" onClick={() => rerunFrom(entryId)} />;
}

export function TakeOverSwitch(): ReactElement {
  const { sessionId = "" } = useSessionStore();
  const isOn = useTakeOver((chosen) => chosen[sessionId] ?? false);
  return (
    <div className={styles.takeOver} title="Off: the recorded agent's request is sent once, and no tool runs">
      <Switch
        label="Go on with Coppice's agent and tools"
        checked={isOn}
        onChange={(checked) => useTakeOver.setState({ [sessionId]: checked || undefined })}
      />
      Coppice's agent and tools
    </div>
  );
}
