// Other commands read and stop a background command through files, since they may not share its processes.
import { appendFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { tailOf } from "./output.ts";

const MOST_LOG_BYTES = 4_000_000;
const STOP_SCRIPT = `: > "$0.asked"
for _ in $(seq 100); do [ -e "$0" ] || { echo Stopped.; exit 0; }; sleep 0.05; done
echo "It did not answer. It may have ended with its sandbox."; exit 1
`;

export const filesIn = (folder: string): { log: string; stop: string } => ({
  log: `${folder}/log`,
  stop: `${folder}/stop`,
});

export class BackgroundFiles {
  readonly #paths: ReturnType<typeof filesIn>;
  #loggedBytes = 0;
  /** The latest output, with which the log restarts when it is full. */
  #latest = "";

  constructor(folder: string) {
    this.#paths = filesIn(folder);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    writeFileSync(this.#paths.log, "");
    writeFileSync(this.#paths.stop, STOP_SCRIPT);
  }

  get isStopAsked(): boolean {
    return existsSync(`${this.#paths.stop}.asked`);
  }

  add(text: string): void {
    this.#latest = (this.#latest + text).slice(-100_000);
    this.#loggedBytes += Buffer.byteLength(text);
    try {
      if (this.#loggedBytes <= MOST_LOG_BYTES) appendFileSync(this.#paths.log, text);
      else {
        this.#loggedBytes = 0;
        writeFileSync(this.#paths.log, `[Earlier output was dropped.]\n${tailOf(this.#latest, 64_000)}`);
      }
    } catch {
      // A full or emptied /tmp must not end the command.
    }
  }

  end(lastLine: string): void {
    this.add(`${/(^|\n)$/.test(this.#latest) ? "" : "\n"}[${lastLine}]\n`);
    rmSync(this.#paths.stop, { recursive: true, force: true });
  }
}
