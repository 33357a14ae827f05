import type { FileLog, Seen, UseLog } from "@coppice/machine/shared";
import { messagesOf, toolCallsOf } from "@coppice/protocol";
import type { OpenSession, RunQueue, Sessions } from "@coppice/runs";
import type { SessionState } from "@coppice/session";
import type { Store } from "@coppice/store";
import { noteOn } from "./notes.ts";

/** The most sub-agents, nested ones included, that one call can have working at once. */
const MOST_SUBAGENTS = 16;
const MOST_SESSIONS = 10_000;
const MAKES_REPOSITORY = /\bgit\b[^\n;&|]*\s(init|clone)\b|\bgh repo clone\b/;

/** Whether a run waits for a sub-agent, whose steps are only in its own log so far. */
function isDelegating({ unfinished, runs }: SessionState): boolean {
  return [...unfinished.keys()].some((id) => {
    const messages = messagesOf(runs.get(id)?.entries ?? []);
    const reply = messages.findLast(({ role }) => role === "assistant");
    return !!reply && toolCallsOf(reply).some(({ name }) => name === "delegate");
  });
}

/** Gives workspaces the logs that they follow. */
export function fileLogs(store: Store, queue: RunQueue, sessions: () => Sessions): UseLog {
  async function findLater({ id, state }: OpenSession): Promise<Seen | undefined> {
    const { carried } = await noteOn(store.documents, id);
    const { seen } = state.files;
    if (carried && carried.after === (seen?.at ?? 0)) return carried;
    if (!seen || !isDelegating(state)) return undefined;
    let latest = seen;
    for (const child of (await store.list({ partOf: id, ofEveryone: true, limit: MOST_SUBAGENTS })).sessions) {
      const { header, files } = (await store.read(child.id)).state;
      if (header.workspaceOf === id && files.seen && files.seen.at > latest.at) latest = files.seen;
    }
    return latest;
  }

  // A run learns of uploads from notices, so a step with no upload need not read the log.
  const readSinceNews = new Map<string, Promise<void>>();
  queue.subscribe((news) => {
    if (news.type === "session_changed") readSinceNews.delete(news.sessionId);
    if (news.type === "ready" || readSinceNews.size > MOST_SESSIONS) readSinceNews.clear();
  });
  function refresh(session: OpenSession): Promise<void> {
    const reading = readSinceNews.get(session.id) ?? session.catchUp();
    readSinceNews.set(session.id, reading);
    reading.catch(() => readSinceNews.delete(session.id));
    return reading;
  }

  const logOf = (session: OpenSession): FileLog => ({
    get seen() {
      return session.state.files.seen;
    },
    uploads: session.state.files.uploads,
    refresh: () => refresh(session),
    findLater: () => findLater(session),
    mayHaveGit: () =>
      messagesOf(session.state.entries)
        .flatMap(toolCallsOf)
        .some(({ name, arguments: args }) => name === "bash" && MAKES_REPOSITORY.test(String(args.command))),
  });

  return (sessionId, work, mustRead) =>
    sessions()[mustRead ? "use" : "useAsKnown"](sessionId, (session) => work(logOf(session)));
}
