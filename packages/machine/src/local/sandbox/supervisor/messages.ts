// The program imports only types from here, so that it bundles no zod.
import { totalmem } from "node:os";
import * as z from "zod";
import type { Ports } from "../network/addresses.ts";

/** For all of a sandbox's commands together. */
export interface Limits {
  memoryMB: number;
  processes: number;
  tmpMB: number;
}

/** In a container, that is the container's memory. */
const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);

export const DEFAULT_LIMITS: Limits = {
  memoryMB: Math.floor((memory * 0.75) / 2 ** 20),
  processes: 2048,
  tmpMB: 20_480,
};

export function noteOnLimit(limit: keyof Limits, limits: Limits): string {
  const most = limits[limit].toLocaleString("en");
  const what = {
    memoryMB: `The limit of ${most} MB of memory was met, so the command that used the most was ended.`,
    processes: `The limit of ${most} processes was met, so the command that had the most was ended.`,
    tmpMB: `The limit of ${most} MB in /tmp and /dev/shm was met, so all that was running was ended. Remove files there.`,
  };
  return `${what[limit]} The user can raise sandbox.limits.${limit} in coppice.json.`;
}

/** What the server sends to the supervisor, as lines of JSON. Only background commands run beside others. */
export type Request =
  | {
      type: "run";
      id: number;
      /** Marks the command's processes. It starts with the supervisor's own tag and a slash. */
      tag: string;
      text: string;
      cwd: string;
      env: Record<string, string>;
      limits?: Limits;
      ports?: Ports;
      /** For a background command: the folder for its log and its stop script. */
      folder?: string;
    }
  | { type: "stop"; id: number }
  | { type: "openPorts" };

/** What the supervisor answers. */
export const Report = z.discriminatedUnion("type", [
  z.object({ type: z.literal("started"), id: z.int(), pid: z.int() }),
  z.object({ type: z.literal("output"), id: z.int(), delta: z.string() }),
  z.object({
    type: z.literal("end"),
    id: z.int(),
    exitCode: z.int(),
    output: z.string(),
    limitsMet: z.array(z.enum(["memoryMB", "processes", "tmpMB"])).max(3),
    isStopped: z.boolean(),
  }),
  z.object({ type: z.literal("failure"), id: z.int(), message: z.string() }),
]);
export type Report = z.infer<typeof Report>;
