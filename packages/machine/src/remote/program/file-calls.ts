import { LRUCache } from "lru-cache";
import * as z from "zod";
import type { Access, FileTracker, FolderEntry, RipgrepSearch } from "../../folder.ts";
import type { Channel } from "../wire/channel.ts";
import type { FolderRef, Host, WorkspaceRef } from "./host.ts";
import { type Match, match } from "./match.ts";

export interface EntryRef {
  folder: FolderRef;
  path: string;
  access: Access;
}

/** A part of an open file. */
const Range = z.object({ position: z.number(), length: z.number() });

export class FileCalls {
  readonly #trackers = new LRUCache<string, FileTracker>({ max: 500 });

  constructor(private readonly host: Host) {}

  async resolve({ folder, path, access, isExact }: EntryRef & { isExact: boolean }): Promise<string> {
    return (await (await this.host.folder(folder))[isExact ? "resolveExactly" : "resolve"](path, access)).path;
  }

  async subfolder(folder: FolderRef): Promise<object> {
    return { root: (await this.host.folder(folder)).root };
  }

  async stat(entry: EntryRef): Promise<unknown> {
    return (await this.#entry(entry)).stat();
  }

  async list(entry: EntryRef): Promise<unknown> {
    return (await this.#entry(entry)).list();
  }

  async scan({ maxEntries, ...ref }: WorkspaceRef & { maxEntries?: number }): Promise<object> {
    const { entries, isComplete } = await (await this.host.workspace(ref)).list(maxEntries ?? Infinity);
    return { entries, isComplete };
  }

  /** Sends the size, and then each part that is asked for. */
  async open(entry: EntryRef, channel: Channel): Promise<void> {
    const file = await (await this.#entry(entry)).open();
    try {
      channel.send(file.size);
      for (;;) {
        const { position, length } = await channel.receive(Range);
        await channel.sendBytes([await file.read(position, length)]);
      }
    } finally {
      await file.close();
    }
  }

  /** Sends whether the file is small enough, and then its bytes. */
  async read({ maxBytes, ...entry }: EntryRef & { maxBytes: number }, channel: Channel): Promise<void> {
    const bytes = await (await this.#entry(entry)).read(maxBytes);
    channel.send(!!bytes);
    if (bytes) await channel.sendBytes([bytes]);
  }

  /** `known` are paths, and `names` may be globs. */
  async match({ folder: ref, names, known }: { folder: FolderRef; names: string[]; known: string[] }): Promise<object> {
    const folder = await this.host.folder(ref);
    return { wanted: await match(folder, names), known: await match(folder, known) };
  }

  /** A file that has gone is sent as empty. Its changed stamp tells the server so. */
  async readFiles({ folder: ref, files }: { folder: FolderRef; files: Match[] }, channel: Channel): Promise<void> {
    const folder = await this.host.folder(ref);
    for (const { path, size } of files) {
      const entry = await folder.resolve(path, "read");
      const file = (await entry.stat()) && (await entry.open());
      await channel.sendBytes(file?.chunks(size) ?? []).finally(() => file?.close());
    }
  }

  async write(entry: EntryRef, channel: Channel): Promise<void> {
    await (await this.#entry(entry)).write(channel.receiveBytes(), channel.signal);
  }

  /** Sends the records in batches, and then the notes. */
  async ripgrep(
    { flags, separator, ...entry }: EntryRef & Pick<RipgrepSearch, "flags" | "separator">,
    channel: Channel,
  ): Promise<object> {
    const records: string[] = [];
    const flush = (): void => channel.send(records.splice(0));
    const onRecord = (record: string): boolean => {
      if (records.push(record) === 1) queueMicrotask(flush);
      return !channel.signal.aborted;
    };
    return { notes: await (await this.#entry(entry)).ripgrep({ flags, separator, onRecord, signal: channel.signal }) };
  }

  /** Sends each file's path and bytes. */
  async track(
    input: { id: string; folder: FolderRef; source: string; flags: string; maxBytes: number },
    channel: Channel,
  ): Promise<void> {
    const { id, folder, source, flags, maxBytes } = input;
    const tracker =
      this.#trackers.get(id) ?? (await this.host.folder(folder)).track(new RegExp(source, flags), maxBytes);
    this.#trackers.set(id, tracker);
    for await (const { path, bytes } of tracker.changed()) {
      channel.send(path);
      await channel.sendBytes([bytes]);
    }
  }

  /** Resolved anew each time, since links can change. */
  async #entry({ folder, path, access }: EntryRef): Promise<FolderEntry> {
    // The path has been resolved once, so a `~` in it is a name.
    return (await this.host.folder(folder)).resolveExactly(`./${path}`, access);
  }
}
