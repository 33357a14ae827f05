import type { DiskUse } from "@coppice/protocol";
import type { LinkedObject } from "../checkpoints/between-servers.ts";
import type { Chunks } from "../checkpoints/object-streams.ts";
import { hashOf, treeText } from "../checkpoints/objects.ts";
import type { StoredObject } from "../checkpoints/transfer.ts";

export const EMPTY_TREE = Buffer.from(treeText(new Map()));
/** The empty state. Most sessions begin with it, and every server can make it, so it is never sent. */
export const EMPTY_STATE = hashOf(EMPTY_TREE);

/** What a server asks of the objects that all share. `ObjectCatalog` in `@coppice/store` says more. */
export interface Catalog {
  has(hash: string): Promise<boolean>;
  fetch(hashes: string[], take: (object: StoredObject, chunks: Chunks) => Promise<void>): Promise<void>;
  diskUse(): Promise<DiskUse>;
  collect(): Promise<DiskUse>;
}

export interface CatalogHold {
  add(hashes: string[]): Promise<Map<string, boolean>>;
  store(objects: LinkedObject[], read: (hash: string) => AsyncIterable<Buffer>): Promise<void>;
}
