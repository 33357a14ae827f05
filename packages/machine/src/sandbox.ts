import type { IncomingMessage } from "node:http";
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
  /** `lost`: the sandbox ended under the command. */
  status: "exited" | "timed_out" | "cancelled" | "lost";
  /** With `exited`. As in a shell, 128 and the signal's number if a signal ended it. */
  exitCode?: number;
  /** stdout and stderr in the order written. Of a long output, the head and the tail. */
  output: string;
  /** What the sandbox did that the command's author would not expect, in sentences. */
  notes: string[];
  /** The notes name hosts that it did not reach. */
  isNetworkExplained?: boolean;
}

export interface WebRequest {
  /** Its host has been allowed. */
  url: URL;
  headers: Record<string, string>;
  /** Given each address that the host leads to, before any is connected to. It throws to refuse one. */
  admit(address: Required<Place>): Promise<void>;
  signal: AbortSignal;
}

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
  /** One GET by the way that commands take out, so never to Coppice's API. It follows no redirect, and starts no sandbox. */
  get(request: WebRequest): Promise<IncomingMessage>;
  /** Ends its processes and empties its `/tmp`. */
  end(): Promise<void>;
}
