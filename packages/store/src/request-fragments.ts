// Each request repeats the history, so a body is stored as fragments named by their hashes, and only the new ones are added.

import { hash as digest } from "node:crypto";
import { parseJson, SentRequest } from "@coppice/protocol";
import * as z from "zod";

const Fragment = z.union([
  z.object({ value: z.unknown().nonoptional() }),
  z.object({ prefix: z.string().nullable(), items: z.array(z.string()) }),
]);

const RequestLine = SentRequest.extend({ runId: z.string(), body: z.array(z.tuple([z.string(), z.string()])) });

/**
 * A list's last items may change in the next request, as when a cache marker moves, so its prefixes are stored at this
 * interval.
 */
const ITEMS_IN_A_LINK = 8;

function hashOf(text: string): string {
  return digest("sha256", text, "base64url").slice(0, 22);
}

/** Breaks a body into fragments, and collects the lines of those that are not stored yet. */
class Splitter {
  readonly newLines = new Map<string, string>();

  constructor(private readonly known: ReadonlySet<string>) {}

  add(value: unknown): string {
    return Array.isArray(value) ? this.#addList(value) : this.#addValue(value);
  }

  #addValue(value: unknown): string {
    const json = JSON.stringify(value);
    const hash = hashOf(json);
    if (!this.known.has(hash)) this.newLines.set(hash, `{"hash":"${hash}","value":${json}}`);
    return hash;
  }

  /** Stores a list as its longest prefix that is already stored, plus the rest. */
  #addList(values: unknown[]): string {
    let hash = hashOf("list");
    let prefix: string | null = null;
    let items: string[] = [];
    const links = new Map<string, string>();
    const link = (): void => {
      links.set(hash, JSON.stringify({ hash, prefix, items }));
      [prefix, items] = [hash, []];
    };
    for (const [index, value] of values.entries()) {
      items.push(this.#addValue(value));
      hash = hashOf(`list ${hash} ${items.at(-1)}`);
      if (this.known.has(hash)) {
        [prefix, items] = [hash, []];
        links.clear();
      } else if ((index + 1) % ITEMS_IN_A_LINK === 0) link();
    }
    if (!this.known.has(hash) && !links.has(hash)) link();
    for (const [name, line] of links) this.newLines.set(name, line);
    return hash;
  }
}

/**
 * The undamaged fragments. A damaged one, and any built on it, must be stored again, or it would break later requests
 * too.
 */
export function wholeFragments(lines: ReadonlyMap<string, string>): Set<string> {
  const whole = new Set<string>();
  for (const [hash, line] of lines) {
    const { data } = Fragment.safeParse(parseJson(line));
    if (!data) continue;
    const parts = "value" in data ? [] : data.items.concat(data.prefix ?? []);
    if (parts.every((part) => whole.has(part))) whole.add(hash);
  }
  return whole;
}

/** Throws if a fragment is missing. Each is parsed once into `joined`, since every request repeats the history. */
function join(lines: ReadonlyMap<string, string>, hash: string, joined: Map<string, unknown>): unknown {
  const links: [hash: string, items: string[]][] = [];
  let next: string | null = hash;
  while (next !== null && !joined.has(next)) {
    const fragment: z.infer<typeof Fragment> = Fragment.parse(parseJson(lines.get(next) ?? ""));
    if ("value" in fragment) joined.set(next, fragment.value);
    else {
      links.push([next, fragment.items]);
      next = fragment.prefix;
    }
  }
  const start = next === null ? [] : joined.get(next);
  if (!Array.isArray(start) || !links.length) return start;
  const list = [...start];
  for (const [at, [name, items]] of links.reverse().entries()) {
    for (const item of items) list.push(join(lines, item, joined));
    // Cache the last two links only: the next list starts with this whole list or, if its end changed, with the link
    // before.
    if (at >= links.length - 2) joined.set(name, name === hash ? list : [...list]);
  }
  return list;
}

/** A request's line, and by hash the lines of those of its fragments that are not `known`. */
export function splitRequest(
  runId: string,
  request: SentRequest,
  known: ReadonlySet<string>,
): { line: string; fragments: Map<string, string> } {
  const splitter = new Splitter(known);
  const fields = Object.entries(request.body).filter(([, value]) => value !== undefined);
  const body = fields.map(([name, value]) => [name, splitter.add(value)]);
  return { line: JSON.stringify({ runId, ...request, body }), fragments: splitter.newLines };
}

export function runIdOfRequest(line: string): string | undefined {
  return RequestLine.safeParse(parseJson(line)).data?.runId;
}

/**
 * A session's fragments, by hash. An export or a search for findings asks for one run after another, so a store holds
 * on to this until the memory is needed.
 */
export class Fragments {
  readonly #joined = new Map<string, unknown>();

  constructor(private readonly lines: ReadonlyMap<string, string>) {}

  /**
   * Whether all the fragments of these requests are here. Checking the top ones is enough, as each is stored with its
   * parts.
   */
  suffice(requests: readonly string[]): boolean {
    return requests.every((line) =>
      RequestLine.safeParse(parseJson(line)).data?.body.every(([, hash]) => this.lines.has(hash)),
    );
  }

  /** A request that damage has made incomplete is left out, since it would not be the one that was sent. */
  join(requests: readonly string[], requestId?: string): SentRequest[] {
    return requests.flatMap((line) => {
      const { data } = RequestLine.safeParse(parseJson(line));
      if (!data || (requestId && data.requestId !== requestId)) return [];
      try {
        const body = Object.fromEntries(data.body.map(([name, hash]) => [name, join(this.lines, hash, this.#joined)]));
        return SentRequest.parse({ ...data, body });
      } catch {
        return [];
      }
    });
  }
}
