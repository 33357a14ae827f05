import { posix } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { CheckpointStore, LastFiles, Machine, OpenFile } from "@coppice/machine";
import type { FileDiff, ResponseOf, Table } from "@coppice/protocol";
import { CoppiceError } from "@coppice/protocol";
import { lastFilesOf, type OpenSession, type Sessions, stateAt } from "@coppice/runs";
import { previewStoredTable, type TableQuery } from "@coppice/tools";
import { type Entries, spanBetween } from "../checkpoints/checkpoints.ts";
import type { Disclosures } from "../disclosure/disclosures.ts";
import type { StoredFiles } from "../disclosure/stored-files.ts";
import { MOST_LISTED } from "../files/files.ts";

/** What a reader is shown: a state, and the uploads that came after it. */
interface Shown extends LastFiles {
  /** The states whose ignore rules count. */
  judges: (string | undefined)[];
  stored: StoredFiles;
}

/** The files to show as current. From the user's own folder, that is only what the session's steps left there. */
function presentOf({ state: { files, header, leafId } }: OpenSession): LastFiles {
  if (header.workspace === undefined && !header.partOf) return lastFilesOf(files);
  const { state, uploadCount } = files.at(leafId) ?? {};
  return { state, uploads: files.uploads.slice(uploadCount).flatMap(({ path, copy }) => (copy ? { path, copy } : [])) };
}

function fileOf(size: number, chunks: () => AsyncIterable<Buffer>): OpenFile {
  const read = async (at: number, length: number): Promise<Buffer> =>
    (await buffer(chunks())).subarray(at, at + length);
  return { size, chunks, read, close: async () => undefined };
}

/** A session's files as a link shows them: from its checkpoints and uploads, and never from its workspace. */
export class SharedFiles {
  constructor(
    private readonly parts: { sessions: Sessions; machine: Machine; states: CheckpointStore },
    private readonly disclosures: Disclosures,
  ) {}

  async list(sessionId: string, at?: string): Promise<ResponseOf<"listFiles">> {
    const { state, uploads, judges, stored } = await this.#shown(sessionId, at);
    const inState = state ? await this.parts.states.run("list", { state }) : [];
    const all = [...uploads.map(({ path, copy }) => ({ path, size: copy.size })).reverse(), ...inState];
    const sizes = new Map<string, number>();
    for (const { path, size } of all.slice(0, MOST_LISTED))
      if (!sizes.has(path) && !(await stored.whyWithheldIn(judges, path))) sizes.set(path, size);
    const files = [...sizes].map(([path, size]) => ({ path, size })).sort((a, b) => (a.path < b.path ? -1 : 1));
    return { files, isComplete: all.length <= MOST_LISTED };
  }

  async open(sessionId: string, given: string, at?: string): Promise<OpenFile> {
    const { state, uploads, judges, stored } = await this.#shown(sessionId, at);
    const path = posix.normalize(given);
    const node = (await stored.nodesTo(state, path))[path.split("/").length - 1];
    const copy = uploads.findLast((upload) => upload.path === path)?.copy ?? (node?.kind === "file" && node);
    const release = copy && !(await stored.whyWithheldIn(judges, path)) ? await stored.release(copy) : "withheld";
    if (!copy || release === "withheld") {
      const message = `This link shows no file ${given.slice(0, 200)}. It shows what checkpoints hold, without secret and ignored files.`;
      throw new CoppiceError("not_found", message);
    }
    if (release === "unchanged") return fileOf(copy.size, () => this.parts.states.readObject(copy.hash));
    return fileOf(release.length, () => Readable.from([release]));
  }

  async previewTable(
    sessionId: string,
    { at, ...query }: TableQuery & { at?: string },
    signal: AbortSignal,
  ): Promise<Table> {
    const table = await previewStoredTable(await this.open(sessionId, query.path, at), query, signal);
    return (await this.disclosures.ofSession(sessionId)).of(table);
  }

  async diff(sessionId: string, { from, to, later }: Entries): Promise<FileDiff[]> {
    const { sessions, states, machine } = this.parts;
    const span = await sessions.use(sessionId, (session) =>
      spanBetween(states, machine, session, { from, to, later: later && session.state.header.workspace === undefined }),
    );
    if (!span) return [];
    const judges = [...(await this.#shown(sessionId)).judges, span.from.state, span.to.state];
    const disclosure = await this.disclosures.ofSession(sessionId);
    const diffs: FileDiff[] = [];
    for (const diff of await states.run("diff", span))
      if (!(await disclosure.files.whyWithheldIn(judges, diff.path))) diffs.push(disclosure.of(diff));
    return diffs;
  }

  #shown(sessionId: string, at?: string): Promise<Shown> {
    const { sessions, states } = this.parts;
    return sessions.use(sessionId, async (session) => {
      const { files, header } = session.state;
      const { present, seen } = await sessions.use(header.workspaceOf ?? sessionId, (root) => ({
        present: presentOf(root),
        seen: root.state.files.seen,
      }));
      const earlier = at === undefined || files.isOwnState(at) ? at : stateAt(session, at);
      const { state, uploads } = earlier ? { state: earlier, uploads: [] } : present;
      const { files: stored } = await this.disclosures.of(session.state);
      const judges = [state, present.state, seen?.state];
      return { state: state && (await states.has(state)) ? state : undefined, uploads, judges, stored };
    });
  }
}
