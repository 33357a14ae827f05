import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import type { Client } from "@coppice/client";
import { describeProblems, type PermissionMode, RunRequest } from "@coppice/protocol";
import { Approver } from "./approver.ts";
import { Connection } from "./connection.ts";
import { Progress } from "./progress.ts";

interface RunOptions {
  json?: boolean;
  session?: string;
  workspace?: string;
  model?: string;
  plan?: boolean;
  judge?: boolean;
  permissions?: PermissionMode;
}

const EXIT_INTERRUPTED = 130;

async function prepareSession(client: Client, { session, workspace = ".", permissions }: RunOptions): Promise<string> {
  const query = { session: "none" } as const;
  if (session) {
    if (permissions) await client.call("changeSession", { id: session, body: { permissions }, query });
    return session;
  }
  return (await client.call("createSession", { body: { workspace: resolve(workspace), permissions }, query }))
    .sessionId;
}

/** The first Ctrl-C stops the run and waits for its end. A second one, or SIGTERM, leaves at once. */
function handleSignals(connection: Connection, runId: string): void {
  const leave = (): Promise<void> => connection.closeNow().finally(() => process.exit(EXIT_INTERRUPTED));
  process.on("SIGTERM", leave);
  process.once("SIGINT", () => {
    process.exitCode = EXIT_INTERRUPTED;
    process.on("SIGINT", leave);
    connection.use((client) => client.call("cancelRun", { id: runId })).catch(leave);
  });
}

export async function run(text: string, options: RunOptions): Promise<void> {
  const { json, session, workspace, model, plan, judge } = options;
  if (session && workspace) throw new Error("--workspace is for a new session. Leave it or --session out.");
  const { data: request, error } = RunRequest.safeParse({ text, model, plan, judge, requestId: randomUUID() });
  if (error) throw new Error(describeProblems(error));

  const connection = await Connection.open();
  const approver = new Approver(connection);
  try {
    const sessionId = await connection.use((client) => prepareSession(client, options));
    const started = await connection.use((client) => client.call("startRun", { body: { ...request, sessionId } }));
    handleSignals(connection, started.runId);
    if (!json) console.error(`session ${started.sessionId}`);

    const progress = new Progress();
    let after = 0;
    process.exitCode = 1;
    await connection.use(async (client) => {
      for await (const event of client.follow(started.runId, { after, withSession: json, maxTries: 1 })) {
        after = event.seq;
        approver.see(event);
        if (json) console.log(JSON.stringify(event));
        if (!json || event.type === "error") progress.show(event);
        if (event.type === "run_done" && event.status === "completed") process.exitCode = 0;
      }
    });
  } finally {
    approver.close();
    await connection.close();
  }
}
