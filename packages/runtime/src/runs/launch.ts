import { runAgent } from "@coppice/agent";
import { makeRunId, type RunSettings, type UserMessage } from "@coppice/protocol";
import type { RunRecord } from "@coppice/store";
import { reportingArtifacts } from "../files/artifacts.ts";
import { uploadNews } from "../files/upload-news.ts";
import { newId } from "../ids.ts";
import type { Services } from "../services.ts";
import type { OpenSession } from "../sessions/open-session.ts";
import { createHost } from "./host.ts";
import { LiveRun } from "./live-run.ts";
import { Recorder } from "./recorder.ts";
import { applySettings } from "./settings.ts";
import { readAgentsFile } from "./system-prompt.ts";

export interface Launch {
  parentId: string | null;
  prompt?: UserMessage;
  compact?: RunRecord["compact"];
  settings: RunSettings;
  requestId?: string;
  isUnattended?: boolean;
}

/** Wires the loop to the world, and resolves once the run is on disk. The run goes on by itself from there. */
export async function launch(services: Services, session: OpenSession, plan: Launch): Promise<LiveRun> {
  const { store, tools, cache, workspaces } = services;
  const { parentId, prompt, compact, settings, requestId, isUnattended } = plan;
  const workspace = await workspaces.open(session.state.header);
  const toolbox = await tools.open(session.state, workspace);
  const available = reportingArtifacts(toolbox.tools, session.state, workspace);
  const choices = await applySettings(services, settings, available, await readAgentsFile(workspace));

  const runId = makeRunId(session.id, newId());
  const live = new LiveRun(session.id, runId, await store.writeJournal(session.id, runId));
  const path = session.state.pathTo(parentId);
  const attachUploads = uploadNews(session.state, path);
  const events = runAgent({
    ...choices,
    runId,
    sessionId: session.id,
    path,
    prompt: prompt && attachUploads(prompt),
    compact,
    signal: live.signal,
    host: createHost(services, { session, live, toolbox, attachUploads, isUnattended }),
  });

  const timestamp = new Date().toISOString();
  const model = choices.model.name;
  const start: RunRecord = {
    type: "run",
    id: runId,
    parentId,
    timestamp,
    fork: false,
    model,
    settings,
    compact,
    requestId,
  };
  const recorder = new Recorder(session, live, events, services);
  try {
    await recorder.begin(start, prompt !== undefined);
  } catch (error) {
    await live.closeJournal();
    throw error;
  }
  void cache.use(session.id, () => recorder.recordToEnd());
  return live;
}
