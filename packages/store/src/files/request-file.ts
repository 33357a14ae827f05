import { stat } from "node:fs/promises";
import { type SentRequest, writing } from "@coppice/protocol";
import pLimit from "p-limit";
import { Fragments, runIdOfRequest, splitRequest, wholeFragments } from "../request-fragments.ts";
import { appendLines, LineReader, withFile } from "./lines.ts";

const FRAGMENT_LINE = /^\{"hash":"([\w-]+)",.*\}$/s;

/** The file as it was at one size and time. */
interface Contents {
  stamp: string;
  fragments: Fragments;
  linesByRun: Map<string | undefined, string[]>;
}

/** A session's model requests, and the fragments that they are made of. */
export class RequestFile {
  #known?: Set<string>;
  #lastRead?: WeakRef<Contents>;
  readonly #inOrder = pLimit(1);

  constructor(private readonly path: string) {}

  add(runId: string, request: SentRequest): Promise<void> {
    return this.#inOrder(async () => {
      this.#known ??= wholeFragments((await this.read()).fragments);
      const { line, fragments } = splitRequest(runId, request, this.#known);
      const lines = [...fragments.values(), line];
      await writing(this.path, () =>
        withFile(this.path, "a+", (fd, size) => appendLines(fd, size, `${lines.join("\n")}\n`)),
      );
      for (const hash of fragments.keys()) this.#known.add(hash);
    });
  }

  async list(runId: string, requestId?: string): Promise<SentRequest[]> {
    const { fragments, linesByRun } = await this.#contents();
    return fragments.join(linesByRun.get(runId) ?? [], requestId);
  }

  async read(): Promise<{ fragments: Map<string, string>; requests: string[] }> {
    const fragments = new Map<string, string>();
    const requests: string[] = [];
    await (await LineReader.open(this.path))?.forEach((line) => {
      const hash = FRAGMENT_LINE.exec(line)?.[1];
      if (hash) {
        // A fragment that was stored again moves to the end, so that it comes after its parts.
        fragments.delete(hash);
        fragments.set(hash, line);
      } else requests.push(line);
    });
    return { fragments, requests };
  }

  async #contents(): Promise<Contents> {
    const stats = await stat(this.path).catch(() => undefined);
    const stamp = `${stats?.size} ${stats?.ctimeMs}`;
    const last = this.#lastRead?.deref();
    if (last?.stamp === stamp) return last;
    const { fragments, requests } = await this.read();
    const contents: Contents = { stamp, fragments: new Fragments(fragments), linesByRun: new Map() };
    for (const line of requests) {
      const runId = runIdOfRequest(line);
      const lines = contents.linesByRun.get(runId) ?? [];
      lines.push(line);
      contents.linesByRun.set(runId, lines);
    }
    this.#lastRead = new WeakRef(contents);
    return contents;
  }
}
