import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { CoppiceError, hasCode } from "@coppice/protocol";
import pLimit from "p-limit";
import * as z from "zod";
import type { Access, FileTracker, Folder, FolderEntry, OpenFile, RipgrepSearch, ServerFolder } from "../folder.ts";
import { chunksOf } from "../system/open-file.ts";
import { InnerPath, Listing, Notes, Nothing, Root, Size, Stat } from "./answers.ts";
import type { Calls } from "./calls.ts";
import type { EntryRef } from "./program/file-calls.ts";
import type { FolderRef } from "./program/host.ts";
import type { Channel } from "./wire/channel.ts";

/** Large, since each chunk takes a round trip. */
const CHUNK_BYTES = 2 * 2 ** 20;
const MOST_TRACKED_BYTES = 256 * 2 ** 20;
const SearchNews = z.union([z.array(z.string()), z.object({ notes: Notes })]);

/** A folder on another machine. Paths are resolved and confined there, by the same code as here. */
export class RemoteFolder implements Folder {
  readonly machine: string;
  readonly isManaged: boolean;

  constructor(
    protected readonly link: Calls,
    protected readonly ref: FolderRef,
    readonly root: string,
    readonly original?: Folder,
  ) {
    this.machine = link.name;
    this.isManaged = ref.copy !== undefined || ref.owner.workspace === undefined;
  }

  resolve(path: string, access: Access): Promise<FolderEntry> {
    return this.#resolve(path, access, false);
  }

  resolveExactly(path: string, access: Access): Promise<FolderEntry> {
    return this.#resolve(path, access, true);
  }

  async subfolder(path: string): Promise<Folder> {
    const ref = { ...this.ref, below: [...this.ref.below, path] };
    return new RemoteFolder(this.link, ref, (await this.link.call("subfolder", ref, Root)).root);
  }

  track({ source, flags }: RegExp, maxBytes: number): FileTracker {
    let id = randomUUID();
    const first = this;
    const receive = async (channel: Channel): Promise<{ path: string; bytes: Buffer }[]> => {
      const files: { path: string; bytes: Buffer }[] = [];
      for (let room = MOST_TRACKED_BYTES; ; ) {
        const path = await channel.receive(InnerPath.nullable());
        if (path === null) return files;
        const bytes = await channel.receiveBuffer(Math.min(maxBytes, room));
        room -= bytes.length + 1000;
        if (room < 0)
          throw new CoppiceError("too_large", "The workspace has over 256 MiB of files that may hold secrets.");
        files.push({ path, bytes });
      }
    };
    return {
      async *changed(reopened) {
        const { link, ref: folder } = reopened instanceof RemoteFolder ? reopened : first;
        yield* await link.talk("track", { id, folder, source, flags, maxBytes }, receive).catch((error: unknown) => {
          // A new id makes the machine send all files again, since some were lost in transit. Until the link is back,
          // no tool can read them either.
          id = randomUUID();
          if (hasCode(error, "machine_unreachable", "not_found")) return [];
          throw error;
        });
      },
    };
  }

  async withServerFolder<Result>(_use: (folder: ServerFolder) => Promise<Result>): Promise<Result> {
    throw new CoppiceError("invalid_request", "Only a whole workspace can be brought from another machine.");
  }

  async #resolve(given: string, access: Access, isExact: boolean): Promise<FolderEntry> {
    const { link, ref: folder } = this;
    // Each run looks at the root, which is not worth a round trip.
    if (given === "." && access === "read") return new RemoteEntry(link, { folder, path: given, access });
    const path = await link.call("resolve", { folder, path: given, access, isExact }, InnerPath);
    return new RemoteEntry(link, { folder, path, access });
  }
}

class RemoteEntry implements FolderEntry {
  readonly path: string;

  constructor(
    private readonly link: Calls,
    private readonly ref: EntryRef,
  ) {
    this.path = ref.path;
  }

  async stat(): ReturnType<FolderEntry["stat"]> {
    return (await this.link.call("stat", this.ref, Stat)) ?? undefined;
  }

  list(): ReturnType<FolderEntry["list"]> {
    return this.link.call("list", this.ref, Listing);
  }

  open(): Promise<OpenFile> {
    const { link } = this;
    return link.begin("open", this.ref, async (channel) => {
      const size = await channel.receive(Size);
      const inTurn = pLimit(1);
      const read: OpenFile["read"] = (position, length) =>
        inTurn(() => {
          channel.send({ position, length });
          return link
            .waitOn(channel, channel.receiveBuffer(length))
            .catch((error: unknown) => Promise.reject(link.explained(error)));
        });
      return { size, read, chunks: chunksOf(read, CHUNK_BYTES), close: async () => channel.close() };
    });
  }

  read(maxBytes: number): Promise<Buffer | undefined> {
    return this.link.talk(
      "read",
      { ...this.ref, maxBytes: Math.min(maxBytes, Number.MAX_SAFE_INTEGER) },
      async (channel) => ((await channel.receive(z.boolean())) ? channel.receiveBuffer(maxBytes) : undefined),
    );
  }

  async write(bytes: Uint8Array | AsyncIterable<Uint8Array>, signal?: AbortSignal): Promise<void> {
    const send = async (channel: Channel): Promise<void> => {
      await channel.sendBytes(bytes instanceof Uint8Array ? [bytes] : bytes);
      await channel.receive(Nothing);
    };
    await this.link.talk("write", this.ref, send, signal);
  }

  moveIn(serverFile: string): Promise<void> {
    async function* bytes(): AsyncGenerator<Buffer> {
      yield* createReadStream(serverFile, { highWaterMark: 1 << 18 });
    }
    return this.write(bytes());
  }

  ripgrep({ flags, separator, onRecord, signal }: RipgrepSearch): Promise<string[]> {
    const receive = async (channel: Channel): Promise<string[]> => {
      for (;;) {
        const news = await channel.receive(SearchNews);
        if ("notes" in news) return news.notes;
        if (!news.every(onRecord)) return [];
      }
    };
    return this.link.talk("ripgrep", { ...this.ref, flags, separator }, receive, signal);
  }
}
