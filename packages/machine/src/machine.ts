import type { MachineReport, MachineStatus, SandboxStatus } from "@coppice/protocol";
import type { CheckpointStore } from "./checkpoints/checkpoint-store.ts";
import type { LeftOut, Snapshot } from "./checkpoints/operations.ts";
import type { Restored } from "./checkpoints/restore/apply.ts";
import type { Goal, StoredFile } from "./checkpoints/restore/goal.ts";
import type { LookInsideInput } from "./checkpoints/restore/look-inside.ts";
import type { Preview, PreviewInput } from "./checkpoints/restore/preview.ts";
import type { Scan } from "./checkpoints/scan/walk.ts";
import type { Exempt } from "./checkpoints/size-limits.ts";
import type { Folder, ServerFolder } from "./folder.ts";
import type { Sandbox } from "./sandbox.ts";

/** The session that a workspace belongs to. A session's header fits this type. */
export interface WorkspaceOwner {
  id: string;
  /** The user's own folder, as `resolveFolder` gave it. Without one, the session has a managed workspace. */
  workspace?: string;
  /** The session whose managed workspace it shares. */
  workspaceOf?: string;
  /** A user's id. Their commands get none of the administrator's variables or folders, and always run in a sandbox. */
  owner?: string;
  /** Absent for the server's own machine. */
  machine?: string;
}

/** Where files lie and commands run. Each kind of machine must pass `test/machine-suite.ts`. */
export interface Machine {
  /** The user's own folder that new sessions on the default machine get, if one is set. */
  readonly defaultFolder?: string;
  /** The machine that a new session gets when it asks for this one. Undefined is the server's own. */
  nameFor?(wanted: string | undefined): string | undefined;
  /** The sandbox status of the machine that this session is on. */
  sandboxStatus(owner?: WorkspaceOwner): Promise<SandboxStatus>;
  /** The real name of a folder that a user gave. Throws, with the cause, if it cannot be a workspace. */
  resolveFolder(folder: string, machine?: string): Promise<string>;
  folderOf(owner: WorkspaceOwner): string;
  /** A managed workspace is made when it is first opened, and again from its last checkpoint if it was lost. */
  open(owner: WorkspaceOwner): Promise<Workspace>;
  /** Like `open`, but it makes nothing. With no owner, it looks for the default folder. */
  find(owner?: WorkspaceOwner): Promise<Workspace | undefined>;
  /** A new workspace beside the owner's, in which nothing can change the original. */
  copy(owner: WorkspaceOwner, contents: CopyContents): Promise<WorkspaceCopy>;
  /** Removes the copies that a crash has left. */
  removeCopies(owner: WorkspaceOwner): Promise<void>;
  /** Lets go of what it keeps in memory for sessions that are not open. */
  forgetIdle(isOpen: (sessionId: string) => boolean): void;
  /** Ends a session's processes, and removes its managed workspace and its copies. */
  discard(owner: WorkspaceOwner): Promise<void>;
  /** Ends every process. */
  close(): Promise<void>;
}

/** A machine other than the server's own. */
export interface OtherMachine extends Machine {
  /**
   * The last known status, without contacting the machine. `owner` picks the session where each has its own machine.
   */
  statusOf(owner?: WorkspaceOwner): Omit<MachineStatus, "name">;
  /** Throws, with the cause, if it cannot be used. */
  test(): Promise<MachineReport>;
}

export interface CopyContents {
  /** The files to start with. Without a state, the copy is empty. */
  state?: string;
  /** What checkpoints leave out. These files are taken from the original workspace as it is now. */
  leftOut: LeftOut[];
  /** Whose workspace is the original. Default: that of the copy's owner. */
  original?: WorkspaceOwner;
}

/** One session's view of a folder: its files, its commands and its snapshots. */
export interface Workspace extends Folder {
  /** Sessions may share a folder, and then they share this too. */
  readonly lock: FolderLock;
  /** Present where each of several servers has a copy of it. */
  readonly follower?: Follower;
  /** The files that are not ignored. */
  list(maxEntries: number): Promise<Pick<Scan, "entries" | "isComplete">>;
  /** It costs nothing until a command is run. */
  sandbox(): Promise<Sandbox>;
  /** The caller closes it. */
  snapshots(): Snapshots;
  /** For a run that was stopped: what waits for another machine fails, unless that gives a sign of life soon. */
  giveUpIfSilent?(): void;
}

/** Keeps one server's copy of a managed workspace in step with the log, which other servers write too. */
export interface Follower {
  /** How many of the session's uploads have reached this copy. */
  readonly uploadCount: number;
  readonly uploadedPaths: string[];
  /** Puts in place what was uploaded through other servers. */
  bringUploads(): Promise<void>;
  /** `work` puts a file in place and records it. The caller has the session to itself. */
  receiveUpload<Result>(work: () => Promise<Result>): Promise<Result>;
  /** A note for the model on how the files got to this server. It is returned only once. */
  takeNote(): string | undefined;
  /** The timestamp for a snapshot of this copy, which later identifies the snapshot in the log. */
  timeFor(clock: number): number;
  /** Says that the snapshots that matter are in the log. */
  endWork(): void;
}

export interface WorkspaceCopy extends Workspace {
  /** Ends its processes and removes it. Its files live on in its checkpoints. Never rejects. */
  remove(): Promise<void>;
}

/** Keeps a restore apart from other work in the same folder, or in one that overlaps it. */
export interface FolderLock {
  /** Waits for its turn. A restore and the start of a run take one. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Until the result is called, `refuseIfInUse` throws `session_busy` with this message. */
  markInUse(message: string): () => void;
  refuseIfInUse(): void;
}

export interface TimedSnapshot extends Snapshot {
  takenAt: number;
}

/** A call of a tool with effects. */
export interface WritingCall {
  /** The call's arguments. */
  text: string;
  /** The only paths that it can write, if that is known. */
  only?: string[];
}

/** The state after a call. `from` differs from it by the call's own work alone, in `changed` files. */
export interface StepSnapshot extends TimedSnapshot {
  from?: string;
  changed: number;
}

/** Takes and restores states of one workspace. No collection frees them until it is closed; by then they are in a log. */
export interface Snapshots {
  readonly workspace: Workspace;
  /** Where the states are kept. */
  readonly store: CheckpointStore;
  /** Never rejects: a checkpoint that fails must not fail the work. */
  take(exempt?: Exempt): Promise<TimedSnapshot>;
  /**
   * Call it before a tool call, and call the returned function after it. That function never rejects. If it is given
   * the steps that the call was made of, only their files count as the call's work.
   */
  beginStep(before: TimedSnapshot, call: WritingCall): (parts?: readonly StepSnapshot[]) => Promise<StepSnapshot>;
  /** The state `from`, plus the files that a restore needs to see in folders that it leaves out. */
  lookInside(input: LookInsideInput): Promise<string>;
  /** The state that a restore from `from` would lead to. */
  plan(from: string, goal: Goal, paths?: string[]): Promise<string>;
  preview(input: Omit<PreviewInput, keyof ServerFolder>): Promise<Preview>;
  /** Changes the files from one state to the other. A file that has changed since is skipped. */
  restore(from: string, to: string): Promise<Restored>;
  /** Clears away what a restore that was cut short has left. The caller holds the folder's lock. Never rejects. */
  tidy(): Promise<void>;
  /** Stores a file that is about to be replaced, as a state of its own that outlasts a power cut. */
  secureFile(path: string): Promise<string>;
  /**
   * Stores a file that has just been uploaded over the state `replaced`. Undefined if no copy can be kept. A follower
   * needs the copy.
   */
  keepUpload(path: string, replaced: string | undefined): Promise<StoredFile | undefined>;
  /** Keeps one more state from being collected. */
  hold(state: string): void;
  close(): void;
}
