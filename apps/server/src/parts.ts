import { hash } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import {
  AguiThreads,
  Checkpoints,
  ForkRuns,
  Forks,
  type Machines,
  Memories,
  Replays,
  resumeUnfinished,
  SessionChanges,
  SessionMemory,
  SessionViews,
  ToolsByHand,
  UploadDrafts,
  Uploads,
  WorkspaceFiles,
} from "@coppice/features";
import type { Experimenting } from "@coppice/features/experiments";
import type { Explainer } from "@coppice/features/explain";
import type { Recording } from "@coppice/features/recording";
import type { Shares } from "@coppice/features/shares";
import type { Sharing } from "@coppice/features/sharing";
import type { TraceReceiver } from "@coppice/features/traces";
import type { UserAllowance, Users } from "@coppice/features/users";
import { FileCheckpointStore } from "@coppice/machine";
import { DEMO, DEMO_PROJECT, ModelCatalog, Providers } from "@coppice/models/providers";
import { CoppiceError, messageOf, writing } from "@coppice/protocol";
import type { Preparer } from "@coppice/runs";
import { AgentRuns, RunReports, Runs, Sessions, SettingsResolver, Streams, Worker } from "@coppice/runs";
import { Databases, pruneTableCache, type Secrets, ToolCatalog } from "@coppice/tools";
import { type Backend, openBackend } from "./backend.ts";
import type { Config } from "./home/config.ts";
import { Login } from "./login.ts";
import { openMachines } from "./machines.ts";

/** A part that loads when it is first asked for. */
type Lazy<Part> = (() => Promise<Part>) & { loaded?: Promise<Part> };

export function onFirstUse<Part>(load: () => Promise<Part>): Lazy<Part> {
  const get: Lazy<Part> = () => {
    get.loaded ??= load();
    return get.loaded;
  };
  return get;
}

export interface Parts {
  backend: Backend;
  login: Login;
  users: Lazy<Users>;
  allowance: Lazy<UserAllowance>;
  machine: Machines;
  secrets: Secrets;
  providers: Providers;
  models: ModelCatalog;
  tools: ToolCatalog;
  databases: Databases;
  memories: Memories;
  sessions: Sessions;
  runs: Runs;
  runSteps: Worker["steps"];
  reports: RunReports;
  streams: Streams;
  views: SessionViews;
  changes: SessionChanges;
  checkpoints: Checkpoints;
  files: WorkspaceFiles;
  uploads: Uploads;
  shares: Lazy<Shares>;
  sharing: Lazy<Sharing>;
  forks: Forks;
  replays: Replays;
  byHand: ToolsByHand;
  agui: AguiThreads;
  recording: Lazy<Recording>;
  experimenting: Lazy<Experimenting>;
  explainer: Lazy<Explainer>;
  traces: Lazy<TraceReceiver>;
  /**
   * Resumes the experiments that a stop or a crash left unfinished. With several servers, it keeps watching for more.
   */
  resumeExperiments(): Promise<void>;
  /** Throws a 503 error with the reason if the server is not ready. */
  refuseIfNotReady(): Promise<void>;
  /** Hands the runs over to other servers, or ends them as interrupted, and then ends their streams. */
  close(): Promise<void>;
}

/** Makes the parts and wires them. The caller must own the home. `apiPort` is asked only once the server listens. */
export async function makeParts(given: Config, secrets: Secrets, apiPort: () => number): Promise<Parts> {
  const backend = await openBackend(given);
  const config = { ...given, ...backend.shared?.kept };
  const { home } = config;
  const { store, queue } = backend;
  const providers = new Providers(config, secrets, () => queue.publish({ type: "providers_changed" }));
  const startingFiles = (): Record<string, string> => (providers.defaultModel === DEMO ? DEMO_PROJECT : {});
  const users = onFirstUse(
    async () => new (await import("@coppice/features/users")).Users(store.documents, queue, config.file.signIn),
  );
  const login = new Login(config.token, home.signedOutFile, {
    ...{ documents: store.documents, queue, users },
    findShare: async (token) => (await shares()).findByToken(token),
  });
  const states = backend.files?.states ?? new FileCheckpointStore(home.checkpoints);
  const origin = hash("sha256", `${hostname()}\n${home.sessions}`).slice(0, 16);
  const machine = await openMachines({
    ...{ config, backend, states, origin, apiPort, startingFiles },
    holdsKey: (text) => secrets.redact(text) !== text,
    loginCookie: config.token && login.cookieName,
    sessions: () => sessions,
  });
  await writing(home.keys, () => mkdir(home.keys, { recursive: true, mode: 0o700 }));
  const models = new ModelCatalog(providers, config);
  const onToolsChange = (): void => queue.publish({ type: "tools_changed" });
  const databases = new Databases(config, secrets, onToolsChange);
  const tools = new ToolCatalog(config, machine, secrets, databases, onToolsChange);

  queue.subscribe((news) => news.type === "access_ended" && news.isRemoval && void tools.usersSandboxes.end(news.id));

  const sessions: Sessions = new Sessions(store, queue, machine);
  const settings = new SettingsResolver(store, providers, tools);
  const allowance: Lazy<UserAllowance> = onFirstUse(
    async () => new (await import("@coppice/features/users")).UserAllowance({ ...common, providers }, await users()),
  );
  const runs = new Runs(store, queue, sessions, settings, allowance);
  const reports = new RunReports(store, queue, sessions);
  const memories = new Memories(store, queue, sessions, machine, secrets);
  const memory = new SessionMemory(memories, sessions, machine, tools);
  const subagents = onFirstUse(
    async () => new (await import("@coppice/features/subagents")).Subagents({ ...common, worker, agent, reports }),
  );
  const agent: AgentRuns = new AgentRuns(store, machine, models, tools, memory, async (...call) =>
    (await subagents()).delegate(...call),
  );
  const fork = new ForkRuns(agent, machine, models, tools, secrets);
  const common = { store, queue, sessions, runs, machine, models, secrets, users, allowance };
  const recording = onFirstUse(async () => {
    const { createRecording } = await import("@coppice/features/recording");
    const sharedHosts = config.file.sharedWithUsers.hosts;
    return createRecording({ ...common, worker, providers, sharedHosts, network: config.network, token: config.token });
  });
  const experimenting = onFirstUse(async () => {
    const { createExperimenting } = await import("@coppice/features/experiments");
    const resend = async () => (await recording()).resend;
    return createExperimenting({ ...common, agent, settings, tools, resend, cleanUp }, states);
  });
  const resend: Preparer = { prepare: async (job, session) => (await recording()).resend.prepare(job, session) };
  const trial: Preparer = { prepare: async (job, session) => (await experimenting()).trials.prepare(job, session) };
  const preparers = { answer: agent, compact: agent, summary: agent, fork, resend, trial };
  const worker: Worker = new Worker(store, sessions, preparers, allowance);
  if (config.logFormat === "text")
    worker.steps.on("not_started", ({ runId }, { problem }) =>
      console.error(secrets.redact(`The run ${runId} could not be started: ${problem}`)),
    );
  queue.work(async (job, leases) => {
    // The job may name a provider that was connected on another server a moment ago.
    if (backend.shared) await backend.shared.settings.refresh().catch(() => undefined);
    await worker.start(job, leases);
  });
  queue.subscribe(({ type }) => {
    if (["providers_changed", "tools_changed", "ready"].includes(type))
      backend.shared?.settings.refresh().catch(() => undefined);
  });
  // Servers that share a database share a trace origin, since spans that one exports may come back to another.
  const shared = config.databaseUrl?.replace(/^.*@|\?.*$/g, "");
  const traceOrigin = shared ? hash("sha256", shared).slice(0, 16) : origin;
  const traces = onFirstUse(
    async () => new (await import("@coppice/features/traces")).TraceReceiver({ ...common, origin: traceOrigin }),
  );
  const exporter =
    config.traceExport &&
    new (await import("@coppice/features/traces")).TraceExporter(
      { queue, sessions, secrets, origin: traceOrigin },
      config.traceExport,
    );
  const streams = new Streams(store, queue, sessions, worker);

  const checkpoints = new Checkpoints(store, sessions, machine, states, secrets);
  const cleanUp = (): Promise<unknown> => checkpoints.collectGarbage().finally(() => pruneTableCache(home.tableCache));
  const shares: Lazy<Shares> = onFirstUse(
    async () => new (await import("@coppice/features/shares")).Shares(store, queue, sessions),
  );
  queue.subscribe((news) => {
    // A failure to remove the shares is harmless: a link to a deleted session opens nothing.
    if (news.type === "session_deleted")
      shares()
        .then((part) => part.endAll(news.sessionId))
        .catch(() => undefined);
  });
  const drafts = new UploadDrafts(home.uploadDrafts);
  const replays = new Replays(sessions, runs, machine, states, tools, secrets, memory, queue);
  let isStopping = false;
  return {
    ...{ ...common, providers, tools, reports, streams, checkpoints, replays, recording, experimenting, traces },
    backend,
    runSteps: worker.steps,
    login,
    databases,
    memories,
    views: new SessionViews(store, queue, sessions, settings, tools, machine),
    changes: new SessionChanges(sessions, runs, reports, memory, cleanUp),
    files: new WorkspaceFiles(sessions, machine, states, home.tableCache, startingFiles),
    uploads: new Uploads(sessions, machine, drafts, home.tableCache),
    shares,
    sharing: onFirstUse(async () => {
      const { createSharing } = await import("@coppice/features/sharing");
      return createSharing({ ...common, states, settings, reports, drafts, cleanUp, home: home.root });
    }),
    explainer: onFirstUse(
      async () =>
        new (await import("@coppice/features/explain")).Explainer({ ...common, reports, settings, providers }),
    ),
    forks: new Forks(sessions, runs, settings),
    byHand: new ToolsByHand(sessions, machine, tools, memory),
    agui: new AguiThreads(store, queue, sessions, runs, reports, streams),
    async resumeExperiments() {
      void machine.leftovers.removeAll();
      await resumeUnfinished(store, queue, async (id) => (await experimenting()).experiments.resume(id));
    },
    async refuseIfNotReady() {
      if (isStopping) throw new CoppiceError("shutting_down", "The server is stopping.");
      await backend.database?.check().catch((error: unknown) => {
        throw new CoppiceError("unavailable", messageOf(error));
      });
    },
    async close() {
      isStopping = true;
      if (config.drainMs) {
        // Requests are still answered meanwhile, until a proxy has noticed that this server is not ready.
        queue.stopTaking();
        await sleep(config.drainMs);
      }
      backend.database?.presence.stopWaiting();
      replays.close();
      const experimentsClosed = (await experimenting.loaded)?.experiments.close();
      queue.stopTaking();
      await worker.handOver(config.graceMs);
      await (await recording.loaded)?.recorder.flush();
      await runs.close();
      await worker.close();
      // Trials in a shared queue go on without this server.
      if (!queue.isShared) await experimentsClosed;
      await exporter?.close();
      await sessions.close();
      await machine.close();
      tools.close();
      models.close();
      streams.close();
      await backend.close();
    },
  };
}
