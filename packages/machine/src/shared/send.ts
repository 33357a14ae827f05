import type { LinkedObject } from "../checkpoints/between-servers.ts";
import type { FileCheckpointStore } from "../checkpoints/checkpoint-store.ts";
import type { CatalogHold } from "./catalog.ts";

export interface Sending {
  states: string[];
  files: LinkedObject[];
  /** A similar state that is probably shared already. */
  like?: string;
}

/**
 * Shares what the others lack of these states and files. Gives those that are not whole there and here together, as
 * when a log came without its checkpoints.
 */
export async function send(store: FileCheckpointStore, hold: CatalogHold, sending: Sending): Promise<string[]> {
  const { states, files, like } = sending;
  const known = await hold.add([...states, ...files.map(({ hash }) => hash), ...(like ? [like] : [])]);
  const failed: string[] = [];
  const sendLacking = async (objects: LinkedObject[], there: Map<string, boolean>): Promise<boolean> => {
    const wanted = objects.filter(({ hash, refs }) => (refs ? !there.get(hash) : !there.has(hash)));
    if (!wanted.length) return true;
    const contents = wanted.map(({ hash, size }) => ({ hash, size }));
    const absent = new Set((await store.run("lacking", { objects: contents })).map(({ hash }) => hash));
    const atHand = wanted.filter(({ hash }) => !absent.has(hash));
    if (atHand.length) await hold.store(atHand, (hash) => store.readObject(hash));
    return !absent.size;
  };

  for (const file of files) if (!(await sendLacking([file], known))) failed.push(file.hash);
  let except = like && known.get(like) ? like : undefined;
  for (const state of states) {
    if (known.get(state)) {
      except = state;
      continue;
    }
    const objects = await store.run("linkedObjectsOf", { state, except });
    if (objects && (await sendLacking(objects, await hold.add(objects.map(({ hash }) => hash))))) except = state;
    else failed.push(state);
  }
  return failed;
}
