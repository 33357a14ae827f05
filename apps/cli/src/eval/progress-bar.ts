import type { Experiment } from "@coppice/protocol";
import { say } from "../record/report.ts";

const WIDTH = 24;
/** A log gets a line for each tenth, and a sign of life this often. */
const QUIET_MS = 30_000;

/** A bar on a terminal, and plain lines elsewhere. */
export class ProgressBar {
  readonly #isLive = process.stderr.isTTY && process.env.TERM !== "dumb";
  #last = { tenth: 0, at: Date.now() };

  show({ finished, planned, variants, cost }: Experiment): void {
    const counts = (["passed", "failed", "errors"] as const).flatMap((kind) => {
      const count = variants.reduce((sum, variant) => sum + variant[kind], 0);
      return count ? `${count} ${kind === "errors" ? "not graded" : kind}` : [];
    });
    const line = [`${finished}/${planned}`, ...counts, ...(cost ? [`$${cost.toFixed(2)}`] : [])].join(" · ");
    const share = finished / planned;
    if (this.#isLive) {
      const bar = "█".repeat(share * WIDTH).padEnd(WIDTH, "░");
      process.stderr.write(`\r${`${bar} ${line}`.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
    } else if (Math.floor(share * 10) > this.#last.tenth || Date.now() - this.#last.at > QUIET_MS) {
      this.#last = { tenth: Math.floor(share * 10), at: Date.now() };
      say(line);
    }
  }

  clear(): void {
    if (this.#isLive) process.stderr.write("\r\x1b[K");
  }
}
