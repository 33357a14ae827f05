/** What the server sends to the supervisor, as lines of JSON. One command runs at a time. */
export type Order = { type: "run"; text: string; cwd: string; env: Record<string, string> } | { type: "stop" };

/** What the supervisor answers. */
export type Report =
  | { type: "output"; delta: string }
  | { type: "end"; exitCode: number; output: string }
  | { type: "failure"; message: string };
