import { AUTO_RECORDING, commandLineOf, MASK, RECORDING_KEY, RecordingName } from "@coppice/protocol";
import { type ReactElement, useState } from "react";
import { CodeBlock } from "../content/code-block.tsx";
import { titleOf } from "../data/node-text.ts";
import { useRerunOrigin } from "../data/overlays.ts";
import { runAt } from "../data/recording.ts";
import { useChangeRecording } from "../data/recording-queries.ts";
import { useNode, useSession, useSessionStore } from "../data/session-context.ts";
import { useOverview } from "../data/session-queries.ts";
import { Button } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Notice } from "../ui/notice.tsx";
import styles from "./recording.module.css";
import { useAgentRuns } from "./runs.ts";

const OPTIONS = {
  "--offline": "Offline: refuse any request that is not in the record",
  "--pause": "Hold every reply",
  "--restore": "First restore the files to the conversation's start",
};

function nameIn(key = ""): string | undefined {
  const name = key.startsWith(RECORDING_KEY)
    ? RecordingName.safeParse(key.slice(RECORDING_KEY.length)).data
    : undefined;
  return name === AUTO_RECORDING ? undefined : name;
}

export function RerunDialog({ onClose }: { onClose(): void }): ReactElement {
  const { entryId } = useRerunOrigin();
  const { sessionId = "" } = useSessionStore();
  const node = useNode(entryId);
  const place = node?.kind === "toolResult" ? `the result of ${node.toolName}` : node ? titleOf(node) : "here";
  const { key, workspace } = useOverview().data ?? {};
  const latest = useAgentRuns().at(-1)?.recorded;
  const own = useSession((state) => runAt(state, entryId)?.recorded);
  // A run that came from a file or a trace does not say how it was started, but a later one may.
  const { command, provider } = (own?.provider ? own : latest) ?? {};
  const [chosen, setChosen] = useState<string[]>([]);
  const change = useChangeRecording();
  const name = nameIn(key);
  // An agent that was pointed at the recorder's URL by hand has no command to run.
  const isByHand = !command && provider !== undefined;
  const options = Object.entries(OPTIONS).filter(([flag]) => flag !== "--restore" || (workspace && !isByHand));
  const line = commandLineOf([
    ...["coppice", "record", ...(name ? ["--name", name] : ["--session", sessionId]), "--from", entryId],
    ...(own?.provider === "demo" ? ["--demo"] : []),
    ...Object.keys(OPTIONS).filter((flag) => chosen.includes(flag)),
    ...["--", ...(command ?? ["YOUR_COMMAND"])],
  ]);

  function replay(): void {
    const body = {
      replayTo: entryId,
      offline: chosen.includes("--offline"),
      pause: chosen.includes("--pause") || undefined,
    };
    change.mutate(body, { onSuccess: onClose });
  }

  return (
    <Dialog title="Rerun from here" isWide onClose={onClose}>
      <div className={styles.stack}>
        <p>
          The agent starts again and runs its own tools. Up to <strong>{place}</strong> the model's replies come from
          the record, with your edits, and cost nothing.
        </p>
        {options.map(([flag, label]) => (
          <label key={flag} className={styles.option}>
            <input
              type="checkbox"
              checked={chosen.includes(flag)}
              onChange={({ target }) =>
                setChosen(target.checked ? [...chosen, flag] : chosen.filter((each) => each !== flag))
              }
            />
            {label}
          </label>
        ))}
        {isByHand ? (
          <p>This agent was pointed at the recorder by hand. Turn the replay on, then start it as you did before.</p>
        ) : (
          <>
            <p>Run this in {workspace ? <code>{workspace}</code> : "the agent's folder"}:</p>
            <CodeBlock code={line} language="bash" isBare />
            {line.includes(MASK) && <Notice tone="warning">Put your secret back where it says {MASK}.</Notice>}
          </>
        )}
        <div className={styles.buttons} data-end>
          <Button onClick={onClose}>Close</Button>
          {isByHand ? (
            <Button variant="primary" disabled={change.isPending} onClick={replay}>
              Turn the replay on
            </Button>
          ) : (
            <CopyButton text={line} label="Copy the command" showsLabel />
          )}
        </div>
      </div>
    </Dialog>
  );
}
