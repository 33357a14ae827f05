// A bundle is a zip. It holds the manifest, three JSONL files for each session, and the stored objects by their hashes.
import { CoppiceError } from "@coppice/protocol";
import * as z from "zod";

export const BUNDLE_VERSION = 1;
export const MANIFEST = "coppice-bundle.json";

/** Stands for the workspace's folder in every text. */
export const SOME_WORKSPACE = "/coppice/workspace";

export const LIMITS = {
  parts: 100_000,
  unpackedBytes: 2 * 2 ** 30,
  manifestBytes: 2 ** 20,
  sessions: 1000,
  runs: 50_000,
  requests: 100_000,
  /** Of all requests, each with the history that it repeats. */
  requestBytes: 4 * 2 ** 30,
};

export const SESSION_PARTS = ["log", "events", "requests"] as const;
export type SessionPart = (typeof SESSION_PARTS)[number];

/** Sessions are numbered, so that no name comes from a file. The first is the one that was exported. */
export function sessionPartName(index: number, part: SessionPart): string {
  return `sessions/${index}/${part}.jsonl`;
}

export function objectName(hash: string): string {
  return `objects/${hash}`;
}

export const Manifest = z.object({
  version: z.int().positive(),
  sessions: z.int().positive(),
  /** Sentences for the user. */
  leftOut: z.array(z.string().max(2000)).max(20),
  /** By the name of each session's part. */
  sha256: z.record(z.string(), z.string()),
});
export type Manifest = z.infer<typeof Manifest>;

export function damaged(fault: string): CoppiceError {
  return new CoppiceError("invalid_request", `The bundle is damaged: ${fault}. Nothing was imported. Export it again.`);
}

export function refuseOver(limit: number, count: number, what: string): void {
  if (count <= limit) return;
  const most = limit >= 2 ** 30 ? `${limit / 2 ** 30} GiB of` : limit.toLocaleString("en");
  throw new CoppiceError("too_large", `A bundle may hold ${most} ${what}, and this one has more. Use a jsonl export.`);
}

/** How many folders above its own a link leads. A `..` after a name could go anywhere, since that name may be a link. */
export function reachOf(target: string): number {
  const names = target.split(/[/\\]/).filter((name) => name !== ".");
  const steps = names.filter((name) => name === "..").length;
  const isPlain = names[0] !== "" && !/^\w:/.test(target) && names.slice(0, steps).every((name) => name === "..");
  return isPlain ? steps : Infinity;
}
