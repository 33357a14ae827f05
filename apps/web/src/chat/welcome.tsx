import { Import } from "lucide-react";
import type { ReactElement } from "react";
import { draftTextOf, putInMessageBox, setDraftText } from "../data/drafts.ts";
import { openImport } from "../data/overlays.ts";
import { useModelName } from "../data/path.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { useSessionStore } from "../data/session-context.ts";
import { useOverview } from "../data/session-queries.ts";
import { useSettings } from "../data/settings.ts";
import { SandboxNotice } from "../permissions/sandbox-notice.tsx";
import { useRecordingParts } from "../recording/index.ts";
import { Button } from "../ui/button.tsx";
import { Logo } from "../ui/logo.tsx";
import styles from "./welcome.module.css";

const DEMO_PROMPTS = ["fix the tests", "make a chart", "show me trouble", "help"];

const FOLDER_PROMPTS = [
  "What is in this folder?",
  "Read the README and sum it up",
  "Find the TODO comments",
  "Which tools do you have?",
];

/** A managed workspace starts with no files to ask about. */
const EMPTY_PROMPTS = ["Write a small script and test it", "Chart the first 20 primes", "Which tools do you have?"];

export function Welcome(): ReactElement {
  const { sessionId } = useSessionStore();
  const inheritedModel = useModelName();
  const model = useSettings().form.model ?? inheritedModel;
  const info = useServerInfo();
  const hasFolder = Boolean((useOverview().data ?? info)?.workspace);
  const recording = useRecordingParts();
  const forModel = hasFolder ? FOLDER_PROMPTS : EMPTY_PROMPTS;
  const prompts = model === "demo" ? DEMO_PROMPTS : model ? forModel : [];

  function offer(prompt: string): void {
    if (prompts.includes(draftTextOf(sessionId))) setDraftText(sessionId, "");
    putInMessageBox(sessionId, prompt);
  }

  if (recording)
    return (
      <div className={styles.welcome}>
        <Logo size={36} />
        <recording.WaitingForAgent />
      </div>
    );
  return (
    <div className={styles.welcome}>
      <Logo size={36} />
      <h2>Give the agent something to do</h2>
      <p>Every step shows as it happens. Click any of them in the tree to go back and try another way.</p>
      <ul aria-label="Prompts to try">
        {prompts.map((prompt) => (
          <li key={prompt}>
            <Button onClick={() => offer(prompt)}>{prompt}</Button>
          </li>
        ))}
      </ul>
      <Button variant="quiet" icon={Import} onClick={() => openImport()}>
        Import from another tool
      </Button>
      <p>
        To watch an agent of your own, run <code>coppice record -- node agent.mjs</code>
      </p>
      <SandboxNotice />
    </div>
  );
}
