import type { Resumption } from "@coppice/agent";
import type {
  AnswerRequest,
  ApprovalRequest,
  Notice,
  ResumeRequest,
  RunRequest,
  RunSettings,
  ToolCall,
  ToolResultMessage,
  UserMessage,
} from "@coppice/protocol";
import { CoppiceError } from "@coppice/protocol";
import type { RunKind } from "@coppice/session";
import type { Hold } from "@coppice/store";
import type { Lines } from "./lines.ts";

/** One run of a job. */
export interface RunOrder {
  runId: string;
  prompt?: UserMessage;
  settings: RunSettings;
  requestId?: string;
  /** Set by a worker that takes the run over, and never stored. The job's `parentId` is then the run's last entry. */
  resumed?: Resumption;
}

/** All that a worker needs beside the session's log. It is plain JSON, so a queue can store it. */
export interface Job {
  sessionId: string;
  /** The entry that its runs start from. */
  parentId: string | null;
  kind: RunKind;
  /** One, except for forks, which start together or not at all. */
  runs: RunOrder[];
  files?: RunRequest["files"];
  /** No one can be asked, so a call that needs approval is blocked. */
  isUnattended?: boolean;
  /** The run begins with this call of the reply above it. `later` is what followed it the last time. */
  redo?: { call: ToolCall; later: { call: ToolCall; result: ToolResultMessage }[] };
}

/** What can be sent to a run's inbox. */
export type RunMessage =
  /** A message may be delivered twice, so `messageId` fixes the id of the entry that it becomes. */
  | { type: "steer"; messageId: string; text: string }
  | { type: "approval"; toolCallId: string; answer: ApprovalRequest }
  | { type: "answer"; toolCallId: string; answer: AnswerRequest }
  | { type: "resume"; answer: ResumeRequest }
  | { type: "cancel" };

/** A run that the queue has: from `add` until its lease is released or has lapsed. */
export interface ActiveRun {
  runId: string;
  sessionId: string;
  /** `queued`: no worker has it. `starting`: one is getting it ready, and it may not be in the log yet. */
  status: "queued" | "starting" | "running" | "waiting";
}

/** The extra parts of a lease in a shared queue, where another server can take the run over. */
export interface SharedLease {
  /** How many servers have died or frozen with this run. */
  readonly losses: number;
  /** A cancel came before this worker took it. */
  readonly isCancelled: boolean;
  /** Aborts once the run is no longer this server's. */
  readonly lost: AbortSignal;
  /** Waits while it is in doubt whether the run is still this server's. Throws `run_over` if it is not. */
  confirm(): Promise<void>;
  /** In place of `release`: queues the run again, unless it was never queued. A failure counts among the losses. */
  giveBack(why: "stopping" | "failure"): void;
}

/** A worker's hold on one run. A run that has neither an end nor a lease is dead. */
export interface Lease {
  readonly shared?: SharedLease;
  /**
   * Says that the run is in the log. `receive` gets its messages from then on, and says whether it took each. Resolves
   * once it has got those that came before. Never rejects.
   */
  start(receive: (message: RunMessage) => Promise<boolean>): Promise<void>;
  setStatus(status: "running" | "waiting"): void;
  /** Says that the run's journal has grown. */
  progress(): void;
  release(): void;
}

export type News =
  /** `ready` means that notices may have been missed, so everything must be read again. */
  | Exclude<Notice, { type: "session_deleted" }>
  | { type: "session_deleted"; sessionId: string; owner?: string }
  /** Sent again when the run is taken over. */
  | { type: "run_started"; runId: string; sessionId: string; isElsewhere?: boolean }
  /** A user, a login or a share with this id no longer lets anyone in. With `isRemoval`, that user is gone. */
  | { type: "access_ended"; id: string; isRemoval?: boolean };

/** All that passes between those who take requests and those who execute runs. They need not be one process. */
export interface RunQueue {
  /** Whether several servers share it. A job then waits for a worker, and outlives it. */
  readonly isShared: boolean;
  /** Connections to the other servers, if the queue is shared. */
  readonly lines?: Lines;
  /** When this server last got its connection to a shared queue back, by `performance.now()`. */
  readonly reconnectedAt?: number;
  /** This server's workers. Absent where every job starts at once. */
  readonly workers?: { count: number; inUse: number };
  /**
   * Resolves once the job would outlast this process. A session has one job at a time: otherwise, this throws
   * `session_busy`. If the worker refuses the job before then, it throws the worker's error. A shared queue stores
   * the `requestId` of the owner's job along with it, and throws if that is taken.
   */
  add(job: Job, owner?: string): Promise<void>;
  /** Of a shared queue: the job that the session has, which its log may not know of yet. */
  jobOf?(sessionId: string): Promise<Job | undefined>;
  /** `start` gets a lease for each run of a job, and resolves once all are in the log. It releases every lease. */
  work(start: (job: Job, leases: Lease[]) => Promise<void>): void;
  /** For a run that this process drives by itself, such as a recorded one. It goes on beside any other in its session. */
  lease(runId: string): Promise<Lease>;
  /** The active runs of one session, or of all sessions. */
  active(sessionId?: string): Promise<ActiveRun[]>;
  /** Resolves once the run has acted on the message. False if the run is over, or has no use for it. */
  send(runId: string, message: RunMessage): Promise<boolean>;
  /**
   * Calls back when the run's journal grows, and once it is over, even if it already is. Returns a function to stop.
   */
  watch(runId: string, listener: (isOver: boolean) => void): () => void;
  /** Tells every subscriber. The queue itself tells when a run starts, waits, goes on and ends. */
  publish(news: News): void;
  subscribe(listener: (news: News) => void): () => void;
  /**
   * Does the work once no server is doing any under this name. If that server dies, the next one's turn comes. Work that
   * goes on for long must stop when `lost` aborts, and then ask again. `signal` gives up the wait.
   */
  exclusively<Result>(name: string, work: LockedWork<Result>, signal?: AbortSignal): Promise<Result>;
  /** This server takes no more jobs. */
  stopTaking(): void;
}

export function sessionBusy(runId: string): CoppiceError {
  return new CoppiceError("session_busy", `The run ${runId} is going on in this session. Wait for it, or stop it.`);
}

export function leaseLost(): CoppiceError {
  return new CoppiceError("run_over", "Another server has ended the run, or taken it over.");
}

export function whenOver(queue: RunQueue, runId: string): Promise<void> {
  return new Promise((resolve) => queue.watch(runId, (isOver) => isOver && resolve()));
}

/**
 * Work under a lock. Among several servers it gets a `hold` to give to its writes. If it then fails because one was
 * refused, it is done again from the start, under a new lock.
 */
export type LockedWork<Result> = (lost: AbortSignal, hold?: Hold) => Promise<Result>;
