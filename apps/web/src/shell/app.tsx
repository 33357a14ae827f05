import { X } from "lucide-react";
import { lazy, type ReactElement, Suspense, useEffect, useMemo } from "react";
import { QueueSender } from "../composer/queue.tsx";
import { useConnection } from "../data/api.ts";
import { drafts, isBlank } from "../data/drafts.ts";
import { IS_READER } from "../data/link.ts";
import { openExperiment, openSession, useNavigation } from "../data/navigation.ts";
import { dismissToast, useToast } from "../data/overlays.ts";
import { useSessionList } from "../data/server-queries.ts";
import { SessionContext } from "../data/session-context.ts";
import { SessionStore } from "../data/session-store.ts";
import { useStream } from "../data/stream.ts";
import { SessionCommands } from "../sessions/session-commands.tsx";
import { Boundary } from "../ui/boundary.tsx";
import { IconButton } from "../ui/button.tsx";
import { useCommand } from "../ui/commands.ts";
import { Notice } from "../ui/notice.tsx";
import { useAccountParts } from "../users/parts.ts";
import styles from "./app.module.css";
import { Overlays } from "./overlays.tsx";
import { Panes } from "./panes.tsx";
import { SessionList } from "./session-list.tsx";
import { StatusBar } from "./status-bar.tsx";

const Login = lazy(async () => ({ default: (await import("../users/login.tsx")).Login }));
const ExperimentsPage = lazy(async () => ({ default: (await import("./experiments-page.tsx")).ExperimentsPage }));

const EndedLink = lazy(async () => ({ default: (await import("../sharing/reader.tsx")).EndedLink }));

/** Redirects `/` to the latest session as soon as there is one, even one made by curl; with a draft, to `/new`. */
function OpenLatestSession(): null {
  const latestId = useSessionList().data?.find((session) => !session.key)?.id;
  const hasDraft = !isBlank(drafts.use(undefined));
  useEffect(() => {
    if (hasDraft || latestId) openSession(hasDraft ? undefined : latestId, { replace: true });
  }, [hasDraft, latestId]);
  return null;
}

const TOAST_MS = 8000;

function Toast(): ReactElement | null {
  const { toast } = useToast();
  useEffect(() => {
    const timer = toast && setTimeout(dismissToast, TOAST_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  if (!toast) return null;
  return (
    <div className={styles.toast}>
      <Notice tone="danger" action={<IconButton icon={X} label="Dismiss" onClick={dismissToast} />}>
        {toast.message}
      </Notice>
    </div>
  );
}

function Layout(): ReactElement {
  const sessionId = useNavigation((navigation) => navigation.sessionId);
  const experimentId = useNavigation((navigation) => navigation.experimentId);
  const account = useAccountParts();
  useCommand({ id: "experiments", title: "Go to the experiments", shortcut: "g e", run: () => openExperiment() });
  return (
    <div className={styles.layout}>
      {!IS_READER && <SessionList />}
      {experimentId === undefined ? (
        <Panes key={sessionId} />
      ) : (
        <Boundary name="The experiments view">
          <Suspense>
            <ExperimentsPage id={experimentId} />
          </Suspense>
        </Boundary>
      )}
      <StatusBar key={`status ${sessionId}`} />
      <SessionCommands />
      {!IS_READER && <QueueSender />}
      <Overlays />
      {account && <account.Account info={account.info} />}
      <Toast />
    </div>
  );
}

function Workbench(): ReactElement {
  const sessionId = useNavigation((navigation) => navigation.sessionId);
  const wantsLatest = useNavigation((navigation) => navigation.wantsLatest);
  const store = useMemo(() => new SessionStore(sessionId), [sessionId]);
  useStream(store);
  return (
    <SessionContext value={store}>
      {wantsLatest && <OpenLatestSession />}
      <Layout />
    </SessionContext>
  );
}

export function App(): ReactElement {
  const isRefused = useConnection((connection) => connection === "unauthorized");
  const hasSession = useNavigation(({ sessionId }) => sessionId !== undefined);
  if (IS_READER && (isRefused || !hasSession))
    return (
      <Suspense>
        <EndedLink />
      </Suspense>
    );
  return isRefused ? (
    <Suspense>
      <Login />
    </Suspense>
  ) : (
    <Workbench />
  );
}
