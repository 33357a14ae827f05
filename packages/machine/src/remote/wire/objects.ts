// Stored objects on a channel, one after another.
import type { FileCheckpointStore } from "../../checkpoints/checkpoint-store.ts";
import type { StoredObject } from "../../checkpoints/transfer.ts";
import type { Channel } from "./channel.ts";

export async function sendObjects(channel: Channel, store: FileCheckpointStore, hashes: string[]): Promise<void> {
  for (const hash of hashes) await channel.sendBytes(store.readObject(hash));
}

export async function receiveObjects(
  channel: Channel,
  store: FileCheckpointStore,
  objects: StoredObject[],
): Promise<void> {
  for (const object of objects) await store.writeObject(object, channel.receiveBytes(object.size));
}
