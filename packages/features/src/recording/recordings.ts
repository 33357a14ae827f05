import type {
  NewRecording,
  RecordingChange,
  RecordingReport,
  RecordingSettings,
  RecordingView,
  ResponseOf,
} from "@coppice/protocol";
import { AUTO_RECORDING, CoppiceError, LOCAL_MACHINE, MASK, PLAIN_RECORDING, RECORDING_KEY } from "@coppice/protocol";
import { instructionsAt, now } from "@coppice/session";
import type { Hold } from "@coppice/store";
import { parsePatterns } from "@coppice/tools";
import type { Names } from "./names.ts";
import type { Recorder, RecorderParts } from "./recorder.ts";
import type { SessionFinder } from "./session-finder.ts";

const MOST_RUNS_LISTED = 200;
const MOST_SESSIONS_OF_A_NAME = 100;
const SECRET_NAME = /(key|token|secret|password)["']?$/i;

/** Masks a value that follows a name such as `--api-key`, as the next word or after `=`. */
function withoutNamedSecrets(command: string[]): string[] {
  return command.map((word, index) => {
    const [name = "", value] = word.split(/=(.*)/s);
    if (value && !/\s/.test(name) && SECRET_NAME.test(name)) return `${name}=${MASK}`;
    const before = command[index - 1] ?? "";
    return /^-[\w-]+$/.test(before) && SECRET_NAME.test(before) ? MASK : word;
  });
}

/** What the user does with recordings: begins and ends them, and says what happens to their requests. */
export class Recordings {
  constructor(
    private readonly parts: RecorderParts,
    private readonly names: Names,
    private readonly finder: SessionFinder,
    private readonly recorder: Pick<Recorder, "flush" | "endRuns">,
  ) {}

  async start(request: NewRecording, owner?: string): Promise<ResponseOf<"startRecording">> {
    const { machine, sessions, secrets, queue } = this.parts;
    parsePatterns(request.ignore ?? []);
    const workspace = request.workspace === undefined ? undefined : await machine.resolveFolder(request.workspace);
    const sessionId = await queue.exclusively(`recording ${owner} ${RECORDING_KEY}${request.name}`, (_lost, hold) =>
      this.#sessionFor({ ...request, workspace }, owner, hold),
    );
    const folder =
      sessionId === undefined
        ? workspace
        : await sessions.use(sessionId, (session) => {
            if (request.replayTo) session.entry(request.replayTo);
            const { header } = session.state;
            return header.machine === undefined ? header.workspace : undefined;
          });
    const hasCheckpoints = workspace !== undefined && folder === workspace;
    const command = request.command && (await secrets.of(undefined)).redactAll(withoutNamedSecrets(request.command));
    const name = await this.names.mint({ ...request, sessionId, workspace, command, hasCheckpoints, owner });
    return { name, sessionId, hasCheckpoints };
  }

  async end(given: string, exitCode = 0, owner?: string): Promise<RecordingReport> {
    const { report } = await this.names.resolveOwn(given, owner);
    if (!report) throw new CoppiceError("not_found", "Only a name that was minted can be ended.");
    await this.recorder.flush();
    await Promise.allSettled(report.sessionIds.map((id) => this.recorder.endRuns(id, given, exitCode)));
    return this.names.withdraw(given);
  }

  view(sessionId: string, at: string | undefined): Promise<RecordingView> {
    return this.parts.sessions.use(sessionId, async (session) => {
      const { state } = session;
      const summarize = await session.summarizer();
      const asides = [...state.runs.values()].filter(
        ({ start, rerun }) => rerun || (start.recorded && start.recorded.role !== "main"),
      );
      return {
        ...(state.recording ?? PLAIN_RECORDING),
        ...instructionsAt(state, session.parentFor(at)),
        runs: asides.slice(-MOST_RUNS_LISTED).map(summarize),
      };
    });
  }

  change(sessionId: string, change: RecordingChange): Promise<RecordingSettings> {
    parsePatterns(change.ignore ?? []);
    return this.parts.sessions.use(sessionId, async (session) => {
      const { state } = session;
      if (!state.recording)
        throw new CoppiceError(
          "invalid_request",
          "That session is no recording. Record an agent with `coppice record` first.",
        );
      if (change.replayTo) session.entry(change.replayTo);
      await session.update(() => [
        { type: "recording", timestamp: now(), settings: { ...PLAIN_RECORDING, ...state.recording, ...change } },
      ]);
      session.announceChange();
      return state.recording;
    });
  }

  /** A rerun uses the session that it replays. Otherwise a name gets one session per folder, as checkpoints require. */
  async #sessionFor(
    { name, sessionId, workspace, replayTo, offline }: NewRecording,
    owner?: string,
    hold?: Hold,
  ): Promise<string | undefined> {
    const { store, sessions } = this.parts;
    if (sessionId !== undefined || (name === AUTO_RECORDING && !replayTo)) return sessionId;
    const key = RECORDING_KEY + name;
    const { sessions: named } = await store.list({ key, owner, limit: MOST_SESSIONS_OF_A_NAME });
    if (replayTo) {
      for (const { id } of named) if (await sessions.use(id, ({ state }) => state.entriesById.has(replayTo))) return id;
      const message = `The recording "${name}" has no entry "${replayTo.slice(0, 100)}". Check its name, or name its session.`;
      throw new CoppiceError("not_found", message);
    }
    const found =
      named.find((each) => workspace === undefined || each.workspace === workspace) ?? (offline ? named[0] : undefined);
    if (found) return found.id;
    if (offline)
      throw new CoppiceError("not_found", `There is no recording "${name}" to run offline. Record it first.`);
    this.finder.forget();
    return sessions.create({ key, title: name, workspace, machine: LOCAL_MACHINE }, owner, hold);
  }
}
