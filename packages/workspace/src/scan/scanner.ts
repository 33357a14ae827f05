import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { programPath } from "../programs.ts";
import type { Workspace } from "../workspace.ts";
import type { Scan, WalkOptions } from "./walk.ts";

export interface ScanRequest extends WalkOptions {
  /** Reports only such paths, which spares the main thread the copy of all the others. */
  only?: RegExp;
}

let worker: Worker | undefined;
let lastScan: Promise<unknown> = Promise.resolve();

async function ask(request: ScanRequest): Promise<Scan> {
  worker ??= new Worker(programPath("scan"));
  const asked = worker;
  try {
    // It keeps the process alive only while someone waits for it.
    asked.ref();
    asked.postMessage(request);
    const [scan] = await once(asked, "message");
    return scan;
  } catch (error) {
    worker = undefined;
    throw error;
  } finally {
    asked.unref();
  }
}

/** Walks a workspace off the main thread. One worker, started on first use, takes the scans in turn. */
export async function scanWorkspace(
  workspace: Workspace,
  options: Pick<ScanRequest, "only" | "maxEntries"> = {},
): Promise<Scan> {
  const hidden = (await workspace.hiddenPlaces()).map(({ absolute }) => absolute);
  const scan = lastScan.then(() => ask({ ...options, root: workspace.root, hidden }));
  lastScan = scan.then(
    () => undefined,
    () => undefined,
  );
  return scan;
}
