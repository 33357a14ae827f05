import type { Failure, FinalStatus } from "@coppice/protocol";
import type { RunKind } from "@coppice/session";

/** Names a run without any of its content. */
export interface RunLabel {
  runId: string;
  sessionId: string;
  kind: RunKind["type"];
  /** Absent for the administrator. */
  userId?: string;
}

/** What a worker tells logs and metrics. */
export type RunSteps = {
  started: [RunLabel, { waitedMs: number }];
  taken_over: [RunLabel, { losses: number }];
  /** `ms` is its time on this server. */
  ended: [RunLabel, { status: FinalStatus; error?: Failure; ms: number }];
  /** Another server is to go on with it. */
  left: [RunLabel, { why: "stopping" | "failure" }];
  not_started: [RunLabel, { problem: string }];
};
