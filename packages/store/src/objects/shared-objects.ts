export interface ObjectBytes {
  /** Names one copy. It is never used for other bytes, nor again once it has been deleted. */
  key: string;
  /** The SHA-256 of the bytes. */
  hash: string;
  size: number;
}

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** Where the bytes of checkpoints lie, for all servers. Each kind must pass `test/shared-objects.test.ts`. */
export interface SharedObjects {
  /** `read` may be asked for an object more than once. */
  put(objects: ObjectBytes[], read: (hash: string) => AsyncIterable<Buffer>): Promise<void>;
  /** `take` may get an object again after its chunks broke off. One that is not there is an error. */
  get(objects: ObjectBytes[], take: (object: ObjectBytes, chunks: Chunks) => Promise<void>): Promise<void>;
  /** Passes over those that are not there. */
  delete(keys: string[]): Promise<void>;
}
