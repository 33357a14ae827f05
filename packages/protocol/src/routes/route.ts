import * as z from "zod";

export interface Route {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** `:name` is one segment, and `*name` a path of several. */
  path: string;
  summary: string;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** Default: 200. */
  status?: number;
  /** The JSON answer, or with `streams` each event. */
  response: z.ZodType;
  streams?: true;
  /** The body is a file's bytes. */
  uploads?: true;
  /** The answer is a file's bytes. */
  downloads?: true;
}

export const count = z.coerce.number<number>().int().min(0);
const session = z.literal("none").optional().describe("`none` leaves the session out, but for its id and leaf.");
export const Brevity = z.object({ session });
export const Ok = z.object({ ok: z.literal(true) });
