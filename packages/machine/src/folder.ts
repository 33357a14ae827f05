export type Access = "read" | "write";

/** The files of one folder, by paths relative to it. No path leads out of it, or to Coppice's own files. */
export interface Folder {
  /** The folder's path on its machine. It is shown, searched for in outputs and compared, but never opened. */
  readonly root: string;
  /** Absent for a folder on the server itself. */
  readonly machine?: string;
  /** Coppice made it for one session, so its files and its `.git` are not the user's. */
  readonly isManaged: boolean;
  /** For a copy: the original folder, from which it reads some files. */
  readonly original?: Folder;
  /** Like `resolveExactly`, but a missing name falls back to a sibling whose name looks the same. */
  resolve(path: string, access: Access): Promise<FolderEntry>;
  /** Follows every link. Throws a `forbidden` error if where that leads is not open to this access. */
  resolveExactly(path: string, access: Access): Promise<FolderEntry>;
  /** A subfolder as a `Folder` of its own, which no path can lead out of either. */
  subfolder(path: string): Promise<Folder>;
  /** Follows the wanted files of up to `maxBytes`, ignored ones too, but none in `.git`, dependencies or caches. */
  track(wanted: RegExp, maxBytes: number): FileTracker;
  /**
   * Lends the files as a folder on the server's own disk, for the two things that cannot do without one: table
   * queries and the user's own tools. A remote machine has to bring the files here, and take changes back.
   */
  withServerFolder<Result>(use: (folder: ServerFolder) => Promise<Result>, reading?: Reading): Promise<Result>;
}

/** For a use that changes nothing. */
export interface Reading {
  /** All the paths and globs that it may read. Any that name no file are passed over. */
  names: readonly string[];
  signal: AbortSignal;
}

export interface ServerFolder {
  root: string;
  /** The absolute paths of Coppice's own files in it. */
  hidden: string[];
  /** For files that were fetched from another machine: their root on that machine. */
  rootThere?: string;
}

export interface FileTracker {
  /**
   * The files that are new or changed since the last call. A file that changed just before that call may be repeated.
   * `reopened` is the folder as it was last opened, since a tracker may outlive the link that it was made on.
   */
  changed(reopened?: Folder): AsyncIterable<{ path: string; bytes: Buffer }>;
}

/** A path that was found to lie in a folder. It need not exist. Failures name the path, and say why in plain words. */
export interface FolderEntry {
  /** From the root, with forward slashes and no links. The root itself is ".". */
  readonly path: string;
  /** Undefined if nothing is there. Anything but a regular file or a folder, such as a pipe, is an error. */
  stat(): Promise<{ kind: "file" | "folder"; size: number; mtimeMs: number } | undefined>;
  /** What a folder holds. Empty if it is no folder, or cannot be read. */
  list(): Promise<{ name: string; isFile: boolean }[]>;
  open(): Promise<OpenFile>;
  /** A file's bytes, or undefined if there are more than `maxBytes`. */
  read(maxBytes: number): Promise<Buffer | undefined>;
  /**
   * Writes a file, and makes its folders. A new file takes the old one's name, mode and owner in one step, so no one
   * sees half of it, and a hard link to the old file from elsewhere keeps the old bytes.
   */
  write(bytes: Uint8Array | AsyncIterable<Uint8Array>, signal: AbortSignal): Promise<void>;
  /** Like `write`, for an upload that waits in a file of the server's own. That file may be gone afterwards. */
  moveIn(serverFile: string): Promise<void>;
  /** Runs ripgrep over this file or folder. Gives notes for the model on what it had to leave out. */
  ripgrep(search: RipgrepSearch): Promise<string[]>;
}

/** A file that is open for reading. The caller closes it. */
export interface OpenFile {
  /** The size when the file was opened. */
  readonly size: number;
  /** Gives fewer bytes only at the end of the file. */
  read(position: number, length: number): Promise<Buffer>;
  /** From the start, up to the end or to `maxBytes`. */
  chunks(maxBytes?: number): AsyncIterable<Buffer>;
  close(): Promise<void>;
}

export interface RipgrepSearch {
  flags: string[];
  /** What ends a record of the output. A path in it starts with "./" and ends with a NUL. */
  separator: string;
  /** Gets each record with one character for each byte, and returns whether it wants more. */
  onRecord(record: string): boolean;
  signal: AbortSignal;
}
