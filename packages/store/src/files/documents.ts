import { statSync } from "node:fs";
import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { parseJson, systemCodeOf, writing } from "@coppice/protocol";
import type { Documents } from "../store.ts";
import type { Layout } from "./layout.ts";

/** One JSON file for each document, in a folder for each collection. */
export class FileDocuments implements Documents {
  constructor(private readonly layout: Layout) {}

  async get(collection: string, id: string): Promise<unknown> {
    try {
      const path = this.layout.document(collection, id);
      return statSync(path, { throwIfNoEntry: false }) && parseJson(await readFile(path, "utf8"));
    } catch (error) {
      if (systemCodeOf(error) === "ENOENT") return undefined;
      throw error;
    }
  }

  async put(collection: string, id: string, value: object): Promise<void> {
    const path = this.layout.document(collection, id);
    const { default: writeAtomically } = await import("write-file-atomic");
    await writing(path, async () => {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await writeAtomically(path, JSON.stringify(value), { mode: 0o600 });
    });
  }

  async ids(collection: string): Promise<string[]> {
    const names = await readdir(this.layout.collection(collection)).catch((error: unknown) => {
      if (systemCodeOf(error) === "ENOENT") return [];
      throw error;
    });
    return names.flatMap((name) => /^([\w-]+)\.json$/.exec(name)?.[1] ?? []);
  }

  delete(collection: string, id: string): Promise<void> {
    const path = this.layout.document(collection, id);
    return writing(path, () => rm(path, { force: true }));
  }
}
