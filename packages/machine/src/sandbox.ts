import type { IncomingMessage } from "node:http";
import type { Duplex, Readable } from "node:stream";
import type { Place } from "@coppice/protocol";
import type { Uncopied } from "./checkpoints/uncopied.ts";

export interface Command {
  /** For bash, which starts in the workspace and has no input. */
  text: string;
  /** Variables beside the sandbox's own. */
  env?: Record<string, string>;
  timeoutSeconds: number;
  /** It may reach every host, though never Coppice's API. */
  network?: boolean;
  /** It may reach these. */
  hosts?: readonly string[];
  /** It may change every `.git` in the user's own folder. */
  git?: boolean;
  /** Read-only, since no checkpoint could bring them back. */
  uncopied?: readonly Uncopied[];
  /** It may change those that are no `.git`. */
  irreversible?: boolean;
  /** Ends the command and all that it started. */
  signal: AbortSignal;
  /** Output as it comes. Of a flood it gets only samples. */
  onOutput?(delta: string): void;
}

export interface CommandResult {
  /** `lost`: the sandbox ended under the command, or the link to it did. */
  status: "exited" | "timed_out" | "cancelled" | "lost";
  /** With `exited`. As in a shell, 128 and the signal's number if a signal ended it. */
  exitCode?: number;
  /** stdout and stderr in the order written. Of a long output, the head and the tail. */
  output: string;
  /** What the sandbox did that the command's author would not expect, in sentences. */
  notes: string[];
  /** With `lost`: it may have run to its end. */
  isOutcomeUnknown?: boolean;
  /** The notes name hosts that it did not reach. */
  isNetworkExplained?: boolean;
}

/** Its `signal` counts only until it has started. It gets no right to what a checkpoint cannot bring back. */
export interface BackgroundRequest extends Pick<Command, "text" | "network" | "hosts" | "uncopied" | "signal"> {
  timeoutSeconds?: number;
  /** Where it will serve, on the sandbox's loopback. */
  port?: number;
}

/** A command that goes on after its call. */
export interface BackgroundCommand {
  readonly id: string;
  readonly text: string;
  readonly port?: number;
  readonly startedAt: Date;
  /** The end of what it has printed, not masked. */
  readonly output: string;
  /** As other commands see them: a file with its output, and a shell script that stops it. */
  readonly files: { log: string; stop: string };
  /** Set once it has ended. */
  readonly result?: CommandResult;
  /** Resolves when it has ended. */
  stop(): Promise<void>;
  /** A connection to its `port`. Rejects if nothing listens there. */
  connect(): Promise<Duplex>;
  /** Someone is looking at it, so the sandbox is not idle. */
  markInUse(): void;
}

export type StartedCommand = { command: BackgroundCommand } & Pick<CommandResult, "notes">;

export interface WebRequest {
  /** Its host has been allowed. */
  url: URL;
  headers: Record<string, string>;
  /** Given each address that the host leads to, before any is connected to. It throws to refuse one. */
  admit(address: Required<Place>): Promise<void>;
  signal: AbortSignal;
}

export type WebResponse = Readable & Pick<IncomingMessage, "statusCode" | "statusMessage" | "headers">;

/** Where one workspace's commands run. It starts with its first command, and again after it has ended. */
export interface Sandbox {
  /** False where commands have all the user's rights. */
  readonly isIsolated: boolean;
  /** Every command reaches the network, whether or not it asks to. */
  readonly hasNetwork: boolean;
  /** It has no process and no `/tmp`: none of its commands has run yet, or it has idled out. */
  readonly isDormant: boolean;
  /** Commands run one after another. Rejects only if the command could not be started. */
  run(command: Command): Promise<CommandResult>;
  /** Resolves after its first output or a moment; with a port, once that answers or a little later. It may have ended by then. */
  start(request: BackgroundRequest): Promise<StartedCommand>;
  /** Those that run, and the last few that have ended. Oldest first. */
  readonly background: readonly BackgroundCommand[];
  /** One GET by the way that commands take out, so never to Coppice's API. It follows no redirect, and starts no sandbox. */
  get(request: WebRequest): Promise<WebResponse>;
  /** Ends its processes and empties its `/tmp`. */
  end(): Promise<void>;
}

const MOST_ENDED = 5;

/** Adds one that is running, and drops all but the last few that have ended. */
export function withCommand<Each extends BackgroundCommand>(commands: readonly Each[], started: Each): Each[] {
  const old = commands.filter(({ result }) => result).slice(0, -MOST_ENDED);
  return [...commands.filter((each) => !old.includes(each)), started];
}
