import { createHash, randomUUID } from "node:crypto";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { CoppiceError, messageOf, systemCodeOf } from "@coppice/protocol";
import { AwsV4Signer } from "aws4fetch";
import pLimit from "p-limit";
import { type Dispatcher, request } from "undici";
import type { Chunks, ObjectBytes, SharedObjects } from "./shared-objects.ts";

const MOST_AT_ONCE = 16;
const LONGEST_COMPLAINT = 4096;
const SILENCE_MS = 30_000;
/** For how long a request is tried again while the store is away. */
const PATIENCE_MS = 60_000;
const PASSING_CODES =
  /^(UND_ERR_(SOCKET|\w+_TIMEOUT)|ECONN|ETIMEDOUT|EAI_AGAIN|ENOTFOUND|EPIPE|EHOST|ENET|HTTP_(429|5))/;
const HASH_OF_NOTHING = createHash("sha256").digest("hex");

export interface Bucket {
  /** The bucket's URL, with any prefix. A key is appended after a slash. */
  url: string;
  region: string;
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

type Body = Dispatcher.ResponseData["body"];

/** Reads only the start, since a wrong address may answer with a body of any length. */
async function startOf(body: Body): Promise<string> {
  let text = "";
  for await (const chunk of body) {
    text += chunk;
    if (text.length > LONGEST_COMPLAINT) break;
  }
  return text;
}

/** Objects in an S3-compatible store, one for each key. */
export class BucketObjects implements SharedObjects {
  readonly #signingKeys = new Map<string, ArrayBuffer>();

  constructor(
    private readonly bucket: Bucket,
    private readonly patienceMs = PATIENCE_MS,
  ) {}

  /** Throws, with the cause, unless an object can be written, read and deleted there. */
  static async open(bucket: Bucket): Promise<BucketObjects> {
    const hasty = new BucketObjects(bucket, 0);
    const probe = { key: `probe-${randomUUID()}`, hash: HASH_OF_NOTHING, size: 0 };
    await hasty.put([probe], () => Readable.from([]));
    await hasty.get([probe], async (_, chunks) => {
      for await (const chunk of chunks) if (chunk.length) throw new Error("it gave other bytes than were stored");
    });
    await hasty.delete([probe.key]);
    return new BucketObjects(bucket);
  }

  put(objects: ObjectBytes[], read: (hash: string) => AsyncIterable<Buffer>): Promise<void> {
    return this.#forEach(objects, async ({ key, hash, size }) => {
      const bytes = size ? Readable.from(read(hash), { objectMode: false }) : undefined;
      await (await this.#ask("PUT", key, { hash, size, bytes })).dump();
    });
  }

  get(objects: ObjectBytes[], take: (object: ObjectBytes, chunks: Chunks) => Promise<void>): Promise<void> {
    return this.#forEach(objects, async (object) => {
      const body = await this.#ask("GET", object.key);
      // The body may fail before `take` starts reading. `take` still sees that error.
      body.on("error", () => undefined);
      await take(object, body).finally(() => body.destroy());
    });
  }

  delete(keys: string[]): Promise<void> {
    return this.#forEach(keys, async (key) => (await this.#ask("DELETE", key)).dump());
  }

  async #forEach<Item>(items: Item[], work: (item: Item) => Promise<void>): Promise<void> {
    const inTurn = pLimit(MOST_AT_ONCE);
    await inTurn.map(items, (item) => this.#patiently(() => work(item))).finally(() => inTurn.clearQueue());
  }

  async #patiently(work: () => Promise<void>): Promise<void> {
    let firstFailedAt: number | undefined;
    for (let waitMs = 100; ; waitMs = Math.min(2 * waitMs, 2000)) {
      try {
        return await work();
      } catch (cause) {
        firstFailedAt ??= Date.now();
        const isPassing = PASSING_CODES.test(systemCodeOf(cause) ?? "");
        if (!isPassing || Date.now() - firstFailedAt >= this.patienceMs) throw this.#failureOf(cause);
        await sleep(waitMs);
      }
    }
  }

  #failureOf(cause: unknown): CoppiceError {
    const why = messageOf(cause) || systemCodeOf(cause);
    const message = `Cannot use the checkpoints at ${this.bucket.url}: ${why}. Check COPPICE_CHECKPOINTS_URL and the AWS variables.`;
    return new CoppiceError("storage_failed", message, { cause });
  }

  async #ask(method: string, key: string, sent?: { hash: string; size: number; bytes?: Readable }): Promise<Body> {
    const { url, headers } = await new AwsV4Signer({
      ...{ ...this.bucket, method, service: "s3", cache: this.#signingKeys },
      url: `${this.bucket.url}/${key}`,
      headers: { "x-amz-content-sha256": sent?.hash ?? HASH_OF_NOTHING },
    }).sign();
    const { statusCode, body } = await request(url, {
      ...{ method, body: sent?.bytes, headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS },
      headers: { ...Object.fromEntries(headers), ...(sent && { "content-length": String(sent.size) }) },
    });
    if (statusCode < 300 || (method === "DELETE" && statusCode === 404)) return body;
    // Take only the error code, since the rest of the answer may repeat the request's credentials.
    const reason = (await startOf(body)).match(/<Code>(\w+)</)?.[1] ?? "";
    throw Object.assign(new Error(`it answered ${statusCode} ${reason}`.trim()), { code: `HTTP_${statusCode}` });
  }
}
