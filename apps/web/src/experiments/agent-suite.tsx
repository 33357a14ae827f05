import { type KeptCase, MASK, previewOf } from "@coppice/protocol";
import { Download } from "lucide-react";
import type { ReactElement } from "react";
import { CodeBlock } from "../content/code-block.tsx";
import { useOverview } from "../data/session-queries.ts";
import buttonStyles from "../ui/button.module.css";
import { Notice } from "../ui/notice.tsx";
import type { AgentTask } from "./entry-case.ts";

const FILE = "coppice-suite.yaml";

/** Each value is JSON, which YAML reads as the same value. */
function itemOf(fields: object): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  const lines = given.map(([name, value]) => `${name}: ${JSON.stringify(value, null, 1).replace(/\n */g, " ")}`);
  return `  - ${lines.join("\n    ")}\n`;
}

function suiteOf({ entryId, text, recorded }: AgentTask, kept: KeptCase, hasFiles: boolean): string {
  const { command = ["YOUR_COMMAND"], provider } = recorded ?? {};
  // `coppice eval` adds the task as the last argument.
  const words = command.at(-1) === text ? command.slice(0, -1) : command;
  const variant = { name: "my agent", command: words, model: provider === "demo" ? provider : undefined };
  const start = hasFiles ? { sessionId: kept.sessionId, parentId: entryId } : { text };
  return `variants:\n${itemOf(variant)}cases:\n${itemOf({ id: previewOf(text, 80) || undefined, ...start, graders: kept.graders })}`;
}

/** Shows how to test a recorded agent itself on a kept case, which only `coppice eval` can do. */
export function AgentSuite({ task, kept }: { task: AgentTask; kept: KeptCase }): ReactElement {
  const { workspace } = useOverview().data ?? {};
  const suite = suiteOf(task, kept, workspace !== undefined);
  return (
    <>
      <p>
        To try the agent itself on the whole task, save this in{" "}
        {workspace ? <code>{workspace}</code> : "the agent's folder"} and run <code>coppice eval {FILE}</code>. The
        agent gets the task as its last argument.
      </p>
      <CodeBlock code={suite} language="yaml" />
      {suite.includes(MASK) && <Notice tone="warning">Put your secret back where it says {MASK}.</Notice>}
      <div>
        <a
          className={buttonStyles.button}
          data-variant="plain"
          href={`data:application/yaml;charset=utf-8,${encodeURIComponent(suite)}`}
          download={FILE}
        >
          <Download /> Save as a file
        </a>
      </div>
    </>
  );
}
