import { statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { inSlices } from "@coppice/session/slices";
import { hashesInLine } from "../json-lines.ts";
import { LineReader } from "./lines.ts";

const HASH_BYTES = 32;
const LOGS_IN_A_SLICE = 50;

interface Found {
  /** Changes whenever the file does, also by hand. */
  version: string;
  /** Joined into one new string, since a slice would keep the whole text that it was cut from in memory. */
  hashes: string;
}

async function hashesIn(path: string): Promise<string> {
  const hashes = new Set<string>();
  await (await LineReader.open(path))?.forEach((line) => {
    for (const hash of hashesInLine(line)) hashes.add(hash);
  });
  return Buffer.from([...hashes].join(""), "hex").toString("latin1");
}

/** The stored objects that the logs in a folder name. A log is read again only if it has changed. */
export class FileReferences {
  #byName = new Map<string, Found>();

  constructor(private readonly folder: string) {}

  async find(): Promise<Set<string>> {
    const all = new Set<string>();
    const byName = new Map<string, Found>();
    const names = (await readdir(this.folder)).filter((name) => name.includes(".jsonl"));
    for await (const slice of inSlices(names, LOGS_IN_A_SLICE)) {
      for (const name of slice) {
        const path = join(this.folder, name);
        const stats = statSync(path, { throwIfNoEntry: false });
        if (!stats || stats.isDirectory()) continue;
        const version = `${stats.size} ${stats.ctimeMs}`;
        const known = this.#byName.get(name);
        const found = known?.version === version ? known : { version, hashes: await hashesIn(path) };
        byName.set(name, found);
        const bytes = Buffer.from(found.hashes, "latin1");
        for (let at = 0; at < bytes.length; at += HASH_BYTES) all.add(bytes.toString("hex", at, at + HASH_BYTES));
      }
    }
    this.#byName = byName;
    return all;
  }
}
