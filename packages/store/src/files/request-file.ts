import { type SentRequest, writing } from "@coppice/protocol";
import pLimit from "p-limit";
import { joinRequests, splitRequest, wholeFragments } from "../request-fragments.ts";
import { appendLines, LineReader, withFile } from "./lines.ts";

const FRAGMENT_LINE = /^\{"hash":"([\w-]+)",.*\}$/s;

/** A session's model requests, and the fragments that they are made of. */
export class RequestFile {
  #known?: Set<string>;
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
    const { fragments, requests } = await this.read();
    return joinRequests(fragments, requests, runId, requestId);
  }

  async read(): Promise<{ fragments: Map<string, string>; requests: string[] }> {
    const fragments = new Map<string, string>();
    const requests: string[] = [];
    await (await LineReader.open(this.path))?.forEach((line) => {
      const hash = FRAGMENT_LINE.exec(line)?.[1];
      if (hash) {
        // One that was stored again goes to the end, after its parts.
        fragments.delete(hash);
        fragments.set(hash, line);
      } else requests.push(line);
    });
    return { fragments, requests };
  }
}
