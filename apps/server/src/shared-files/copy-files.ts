import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { FileCheckpointStore, resolveFolder } from "@coppice/machine";
import { EMPTY_STATE, send } from "@coppice/machine/shared";
import { CoppiceError } from "@coppice/protocol";
import type { SessionState } from "@coppice/session";
import type { ObjectHold } from "@coppice/store/objects";
import type { Copied, HomeCopy } from "@coppice/store/postgres";
import type { Home } from "../home/home.ts";
import { folderOf, type Note, noteOn, setNote } from "./notes.ts";
import { namedIn } from "./sending-store.ts";
import type { SharedFiles } from "./shared-files.ts";

const MOST_NAMED = 5;

/** The part of `coppice migrate` that carries files. The home's own checkpoints and workspaces are only read. */
export class FilesCopy {
  /** Protects the checkpoints from collection until the logs that refer to them have been copied. */
  readonly #hold: ObjectHold;
  #sentCount = 0;

  constructor(
    private readonly home: Home,
    private readonly copy: HomeCopy,
    private readonly files: SharedFiles,
  ) {
    const hold = files.catalog.hold();
    const store: ObjectHold["store"] = (objects, read) => {
      this.#sentCount++;
      return hold.store(objects, read);
    };
    this.#hold = { ...hold, store };
  }

  /** Copies each session's checkpoints. This step must come before the sessions. */
  async *checkpoints(): AsyncGenerator<Copied> {
    const source = new FileCheckpointStore(this.home.checkpoints);
    for await (const { state, records } of this.copy.logs()) {
      const [sending, before] = [namedIn(records), this.#sentCount];
      if (!sending.states.length && !sending.files.length) continue;
      const failed = new Set(await send(source, this.#hold, sending));
      const lost = state.files.checkpoints.filter((each) => failed.has(each.state ?? "")).length;
      const problems = lost ? [`${lost} of its checkpoints are missing or damaged in this home.`] : [];
      yield { name: state.id, outcome: this.#sentCount > before ? "copied" : "unchanged", problems };
    }
  }

  /** Each managed workspace as it is now. It comes after the sessions. */
  async *workspaces(): AsyncGenerator<Copied> {
    const folder = await mkdtemp(join(tmpdir(), "coppice-migrate-"));
    const [{ store }, scratch, objects] = [
      this.files,
      join(folder, "objects"),
      new FileCheckpointStore(join(folder, "objects")),
    ];
    try {
      for await (const { state } of this.copy.logs()) {
        const { id, header } = state;
        if (!(await store.has(id))) continue;
        const [note, own] = [await noteOn(store.documents, id), await folderOf(header)];
        if (own && !note.folder) await store.noteFolder(id, own);
        const root = join(this.home.sessions, id, "workspace");
        if (header.workspace !== undefined || header.machine !== undefined || !existsSync(root)) continue;
        yield await this.#carry(objects, state, await resolveFolder(root, []), note);
        await rm(scratch, { recursive: true, force: true });
      }
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  close(): Promise<void> {
    return this.#hold.release();
  }

  async #carry(
    states: FileCheckpointStore,
    { id: name, files: log }: SessionState,
    root: string,
    { carried }: Note,
  ): Promise<Copied> {
    const { store, catalog } = this.files;
    const exempt = { uploads: log.uploads.map(({ path }) => path) };
    const { state, problem = "" } = await states.run("snapshot", { root, hidden: [], exempt });
    if (!state) return { name, outcome: "damaged", problems: [problem] };
    const [after, uploadCount] = [log.seen?.at ?? 0, log.uploads.length];
    if (carried?.state === state && carried.after === after) return { name, outcome: "unchanged" };
    const left = (await states.run("leftOut", { state })).map(({ path }) => path);
    if (existsSync(join(root, ".git"))) left.unshift(".git");
    const there = (await store.read(name)).state.files;
    if ((there.seen?.at ?? 0) !== after || there.uploads.length !== uploadCount) return { name, outcome: "conflict" };

    const sending = { states: state === EMPTY_STATE ? [] : [state], files: [], like: log.seen?.state };
    if ((await send(states, this.#hold, sending)).length)
      throw new CoppiceError("storage_failed", `The files of ${root} could not be read. Try again.`);
    await catalog.refer(name, state);
    const at = Math.max(Date.now(), Math.floor(after) + 1);
    await setNote(store.documents, name, { carried: { state, at, uploadCount, after } });
    const named = left.slice(0, MOST_NAMED).join(", ");
    return {
      name,
      outcome: "copied",
      problems: named ? [`What checkpoints leave out stays in ${root}: ${named}.`] : [],
    };
  }
}
