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
  /** The command may reach every host, though never Coppice's API. */
  network?: boolean;
  /** The hosts that the command may reach. */
  hosts?: readonly string[];
  /** It may change every `.git` in the user's own folder. */
  git?: boolean;
  /** Paths that are read-only for the command, since no checkpoint could bring them back. */
  uncopied?: readonly Uncopied[];
  /** The command may change the `uncopied` paths, except any `.git`. */
  irreversible?: boolean;
  /** Ends the command and all that it started. */
  signal: AbortSignal;
  /** Output as it comes. Very fast output is only sampled. */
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
  /** With `lost`: the command may have run to its end. */
  isOutcomeUnknown?: boolean;
  /** The notes name hosts that it did not reach. */
  isNetworkExplained?: boolean;
}

/** Its `signal` applies only until it has started. It may never change what a checkpoint cannot bring back. */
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
  /** The caller has already checked that its host is allowed. */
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
  /**
   * Resolves after the first output or a short wait. With a port, it waits until the port answers, within a limit. The
   * command may have ended by then.
   */
  start(request: BackgroundRequest): Promise<StartedCommand>;
  /** Those that run, and the last few that have ended. Oldest first. */
  readonly background: readonly BackgroundCommand[];
  /**
   * One GET by the same route that commands use, so never to Coppice's API. It follows no redirect, and starts no
   * sandbox.
   */
  get(request: WebRequest): Promise<WebResponse>;
  /** Ends its processes and empties its `/tmp`. */
  end(): Promise<void>;
}

const MOST_ENDED = 5;

/** Adds a running command to the list, and drops all but the last few that have ended. */
export function withCommand<Each extends BackgroundCommand>(commands: readonly Each[], started: Each): Each[] {
  const old = commands.filter(({ result }) => result).slice(0, -MOST_ENDED);
  return [...commands.filter((each) => !old.includes(each)), started];
}
