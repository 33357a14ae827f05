import type { Sharing } from "@coppice/features/sharing";
import { PLAIN_RECORDING, sessionIdOfRun } from "@coppice/protocol";
import { DEFAULT_SYSTEM_PROMPT, type Frame } from "@coppice/runs";
import { canRead } from "../guard.ts";
import type { Parts } from "../parts.ts";
import type { ReaderHandlers } from "../router.ts";
import { streamEvents, whenReaderLeaves } from "../sse.ts";
import { sendFile } from "./files.ts";
import { positionsOf, resumesAfter, withSession } from "./runs.ts";
import { showSession } from "./sessions.ts";
import { sendExport } from "./transfer.ts";

/** A stalled download is cut off, so that it does not block other readers' downloads. */
const STALLED_MS = 60_000;

/** The only handlers that answer a link's reader, so that everything they get has been masked here. */
export function readerHandlers(
  {
    sessions,
    reports,
    streams,
    forks,
    login,
    recording,
  }: Pick<Parts, "sessions" | "reports" | "streams" | "forks" | "login" | "recording">,
  { views, files, exportForReader, maskedSink }: Sharing,
  { version, pageFolder }: { version: string; pageFolder: string },
): ReaderHandlers {
  const ofRun = <Answer>(id: string, answer: Promise<Answer>): Promise<Answer> =>
    views.masked(sessionIdOfRun(id), answer);
  return {
    info: () => ({
      ...{ caller: "share", version, model: "", systemPrompt: DEFAULT_SYSTEM_PROMPT, permissions: "read-only" },
      ...{ needsLogin: login.isNeeded, sandbox: { works: true } },
    }),
    getSession: ({ id, query }) => showSession(views, id, query),
    sessionOverview: ({ id }) => views.overview(id),
    sessionPath: ({ id, query }) => views.path(id, query),
    sessionTree: ({ id, query }) => views.tree(id, query),
    searchSession: async ({ id, query }) => ({ matches: await views.search(id, query.q) }),
    listForks: async ({ id }) => ({ forks: await views.masked(id, forks.list(id)) }),
    async getRecording({ id, query }) {
      const { recordings } = await recording();
      return { ...(await views.masked(id, recordings.view(id, query.at))), ...PLAIN_RECORDING };
    },
    getRun: async ({ id }) => ({
      ...(await ofRun(id, reports.summary(id))),
      findings: await ofRun(id, reports.findings(id)),
    }),
    runOutline: async ({ id }) => ({ events: await ofRun(id, reports.outline(id)) }),
    async runRequests({ id, query }) {
      const requests = await ofRun(id, reports.requests(id, query.requestId));
      return { requests: requests.map(({ url: _, headers: __, ...request }) => request) };
    },
    runEvents({ id, query, request, response }) {
      const after = new Map([[id, resumesAfter(request, query)]]);
      return streamEvents(response, async (sink) => {
        const send = async (frames: readonly Frame[]): Promise<void> =>
          sink.send(query.session ? frames : await withSession(frames, () => views.whole(sessionIdOfRun(id))));
        const masked = maskedSink({ ...sink, send }, after);
        for await (const lines of streams.follow(id, 0, masked)) await masked.send(lines);
      });
    },
    sharedStream({ query, response, caller }) {
      const after = positionsOf(query.after);
      const fromStart = new Map([...after.keys()].map((runId) => [runId, 0]));
      const sees = (sessionId: string): Promise<boolean> => canRead(caller, sessionId, sessions);
      return streamEvents(response, (sink) => streams.watch(query.watch, fromStart, maskedSink(sink, after), sees));
    },
    listFiles: ({ id, query }) => views.withMaskedFailure(id, files.list(id, query.at)),
    readFile: async (call) =>
      sendFile(await views.withMaskedFailure(call.id, files.open(call.id, call.path, call.query.at)), call, pageFolder),
    previewTable: ({ id, query: { limit = 100, ...query }, response }) =>
      views.withMaskedFailure(id, files.previewTable(id, { ...query, rows: limit }, whenReaderLeaves(response))),
    diff: async ({ id, query }) => ({ files: await views.withMaskedFailure(id, files.diff(id, query)) }),
    exportSession: ({ id, query, response }) =>
      exportForReader(id, query, (file) => sendExport(file, response.setTimeout(STALLED_MS))),
  };
}
