// Each request repeats the history, so a line holds only what differs from the last request with the same purpose.
import { isDeepStrictEqual } from "node:util";
import { SentRequest } from "@coppice/protocol";
import * as z from "zod";
import { damaged, LIMITS, refuseOver } from "./layout.ts";

const Field = z.union([
  /** A list: the first `keep` items of the last one, and then these. */
  z.object({ name: z.string(), keep: z.int().min(0), add: z.array(z.unknown()) }),
  /** Without a value, it is as it was. */
  z.object({ name: z.string(), value: z.unknown().optional() }),
]);

/** The URL and headers are left out, since an imported request could be sent again with them. */
const RequestLine = SentRequest.omit({ url: true, headers: true }).extend({ runId: z.string(), body: z.array(Field) });
type RequestLine = z.infer<typeof RequestLine>;

function differenceOf(name: string, value: unknown, last: unknown): z.infer<typeof Field> {
  if (!Array.isArray(value)) return isDeepStrictEqual(value, last) ? { name } : { name, value };
  const differs = value.findIndex((item, at) => !Array.isArray(last) || !isDeepStrictEqual(item, last[at]));
  const keep = differs < 0 ? value.length : differs;
  return { name, keep, add: value.slice(keep) };
}

/** Makes the lines of one session's requests. */
export function requestPacker(): (runId: string, request: SentRequest) => RequestLine {
  const last = new Map<string, SentRequest["body"]>();
  return (runId, { requestId, purpose, timestamp, protocol, promptParts, body }) => {
    const fields = Object.entries(body).map(([name, value]) => differenceOf(name, value, last.get(purpose)?.[name]));
    last.set(purpose, body);
    return { runId, requestId, purpose, timestamp, protocol, promptParts, body: fields };
  };
}

/** A field of a body, with the length of its JSON, or of each item's. */
interface Sized {
  value: unknown;
  sizes: number[];
}

const sizeOf = (value: unknown): number => JSON.stringify(value)?.length ?? 0;

/** Turns lines back into requests. It counts what they come to, since a few bytes can stand for a long history. */
export class RequestUnpacker {
  readonly #last = new Map<string, Map<string, Sized>>();
  #count = 0;
  #bytes = 0;

  take(line: unknown): { runId: string; request: SentRequest } {
    const { data } = RequestLine.safeParse(line);
    if (!data) throw damaged("a request cannot be read");
    const { runId, body, ...rest } = data;
    const last = this.#last.get(rest.purpose);
    const fields = new Map<string, Sized>();
    for (const field of body) {
      const before = last?.get(field.name);
      let sized = before;
      if ("keep" in field) {
        const kept = Array.isArray(before?.value) ? before.value.slice(0, field.keep) : [];
        const sizes = before?.sizes.slice(0, kept.length) ?? [];
        sized = { value: kept.concat(field.add), sizes: sizes.concat(field.add.map(sizeOf)) };
      } else if (field.value !== undefined) {
        const { value } = field;
        sized = { value, sizes: Array.isArray(value) ? value.map(sizeOf) : [sizeOf(value)] };
      }
      if (!sized) throw damaged("a request builds on one that is missing");
      fields.set(field.name, sized);
      // Add a fixed cost for each item, since the store keeps a hash for it.
      this.#bytes += sized.sizes.reduce((sum, size) => sum + size + 256, 0);
      refuseOver(LIMITS.requestBytes, this.#bytes, "requests, each with its history");
    }
    refuseOver(LIMITS.requests, ++this.#count, "requests");
    this.#last.set(rest.purpose, fields);
    return {
      runId,
      request: { ...rest, body: Object.fromEntries([...fields].map(([name, { value }]) => [name, value])) },
    };
  }
}
