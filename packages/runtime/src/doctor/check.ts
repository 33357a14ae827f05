export interface Check {
  name: string;
  /** With a `warning` Coppice works, but not in full. */
  state: "ok" | "warning" | "failed";
  finding: string;
  advice?: string;
}

export type Verdict = Omit<Check, "name">;
