import { whyDisconnected } from "@coppice/protocol";
import { SearchX } from "lucide-react";
import { lazy, type ReactElement, type ReactNode, Suspense } from "react";
import { FilesNotices } from "../changes/files-notices.tsx";
import { Background } from "../chat/background.tsx";
import { NextMessageBar, ViewingBar } from "../chat/position-bar.tsx";
import { TodoList } from "../chat/todo-list.tsx";
import { Transcript } from "../chat/transcript.tsx";
import { Composer } from "../composer/composer.tsx";
import { hasStatus } from "../data/api.ts";
import { IS_READER } from "../data/link.ts";
import { openSession, showLatest, useComparison, useNavigation, useViewedId } from "../data/navigation.ts";
import { showOverlay } from "../data/overlays.ts";
import { useResends } from "../data/recording.ts";
import { useIsAdministrator } from "../data/server-queries.ts";
import { useIsRunning, useLiveForkId, useLiveRun, useSession } from "../data/session-context.ts";
import { useOverview, useTree } from "../data/session-queries.ts";
import { useNextModel } from "../data/settings.ts";
import { useOpenForks } from "../forks/fork-view.ts";
import { Approval } from "../permissions/approval.tsx";
import { useRecordingParts } from "../recording/index.ts";
import { Button } from "../ui/button.tsx";
import { useCommands } from "../ui/commands.ts";
import { Notice } from "../ui/notice.tsx";
import { Placeholder } from "../ui/pane.tsx";
import styles from "./chat-view.module.css";

const Compare = lazy(async () => ({ default: (await import("../compare/compare.tsx")).Compare }));

const Forks = lazy(async () => ({ default: (await import("../forks/forks.tsx")).Forks }));
const ForksBar = lazy(async () => ({ default: (await import("../forks/forks-bar.tsx")).ForksBar }));

const TrialBar = lazy(async () => ({ default: (await import("../experiments/trial-bar.tsx")).TrialBar }));

const SubagentBar = lazy(async () => ({ default: (await import("../chat/subagent-bar.tsx")).SubagentBar }));

const ReaderBar = lazy(async () => ({ default: (await import("../sharing/reader.tsx")).ReaderBar }));

interface MissingProps {
  title: string;
  action: string;
  onAction(): void;
  children: ReactNode;
}

function Missing({ title, action, onAction, children }: MissingProps): ReactElement {
  return (
    <div className={styles.missing}>
      <SearchX />
      <h2>{title}</h2>
      <p>{children}</p>
      <Button onClick={onAction}>{action}</Button>
    </div>
  );
}

function MissingSession(): ReactElement {
  return (
    <Missing title="No such session" action="Start a new session" onAction={() => openSession(undefined)}>
      It may have been deleted, or the link may be for another Coppice server.
    </Missing>
  );
}

function MissingNode(): ReactElement {
  return (
    <Missing title="No such node" action="Open the session" onAction={showLatest}>
      The session is here, but it has no node with the id in this link. The link may have been cut short.
    </Missing>
  );
}

function SessionNotices(): ReactElement {
  const isAdministrator = useIsAdministrator();
  const warnings = useOverview().data?.warnings ?? [];
  const next = useNextModel().name;
  const model = useResends() ? undefined : next;
  const disconnection = whyDisconnected(model);
  return (
    <>
      {warnings.length > 0 && (
        <Notice tone="warning" title="This session's file is damaged.">
          {warnings.join(" ")}
        </Notice>
      )}
      {disconnection && (
        <Notice
          tone="warning"
          action={<Button onClick={() => useCommands.getState()["model.choose"]?.run()}>Choose a model</Button>}
        >
          {disconnection}
        </Notice>
      )}
      {model === "demo" && (
        <p className={styles.demo} role="note">
          <strong>The demo is no language model:</strong> it follows a few fixed rules.{" "}
          {isAdministrator && (
            <button type="button" onClick={() => showOverlay("connect")}>
              Connect a model
            </button>
          )}
        </p>
      )}
    </>
  );
}

function Conversation(): ReactElement {
  const viewedId = useViewedId();
  const isElsewhere = useSession((state) => state.leafId !== viewedId);
  const isRunning = useIsRunning();
  const runId = useLiveRun((run) => run.runId);
  const forkId = useLiveForkId();
  const recording = useRecordingParts();
  const { trial, subagent } = useOverview().data ?? {};
  const isViewing = viewedId !== undefined && (isElsewhere || isRunning);
  if (IS_READER) {
    return (
      <>
        <Transcript />
        <div className={styles.foot}>
          <TodoList />
          {isViewing && subagent && <ViewingBar viewedId={viewedId} />}
          <Suspense>
            {trial && <TrialBar {...trial} />}
            {subagent ? <SubagentBar {...subagent} /> : <ReaderBar viewedId={isViewing ? viewedId : undefined} />}
          </Suspense>
        </div>
      </>
    );
  }
  return (
    <>
      <Transcript />
      <div className={styles.foot}>
        <Suspense>{trial && <TrialBar {...trial} />}</Suspense>
        {!subagent && <SessionNotices />}
        <Background />
        <TodoList />
        {!isViewing && <FilesNotices />}
        {isViewing ? <ViewingBar viewedId={viewedId} /> : <NextMessageBar />}
        <Suspense>{forkId && <ForksBar forkId={forkId} />}</Suspense>
        {recording && <recording.RecordingBars />}
        {runId && <Approval runId={runId} />}
        {/* Hidden while viewing, since a message would not go under the viewed node. During a run it stays, to steer or stop. */}
        {(!isViewing || isRunning) && !subagent && <Composer />}
        <Suspense>{subagent && <SubagentBar {...subagent} />}</Suspense>
      </div>
    </>
  );
}

function Content(): ReactElement {
  const viewedId = useViewedId();
  const { firstId, secondId } = useComparison() ?? {};
  const { tree, isLoading, error } = useTree();
  const forkId = useNavigation((navigation) => navigation.forkId);
  const overview = useOverview();
  useOpenForks();
  const isUnknown = (id: string | undefined): boolean => id !== undefined && !tree.current.nodes.has(id);
  const lacksNode = [viewedId, firstId, secondId].some(isUnknown);

  if (hasStatus(overview.error, 404)) return <MissingSession />;
  if (forkId)
    return (
      <Suspense>
        <Forks key={forkId} forkId={forkId} />
      </Suspense>
    );
  if (lacksNode && !isLoading && !error) return <MissingNode />;
  if (!firstId || !secondId) return <Conversation />;
  const waiting = <Placeholder error={error}>Loading…</Placeholder>;
  return (
    <Suspense fallback={waiting}>{lacksNode ? waiting : <Compare firstId={firstId} secondId={secondId} />}</Suspense>
  );
}

export function ChatView(): ReactElement {
  return (
    <section className={styles.chat} aria-label="Chat">
      <Content />
    </section>
  );
}
