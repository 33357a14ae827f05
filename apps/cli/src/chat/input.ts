import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";
import { hasTerminal } from "../terminal.ts";

const HISTORY_SIZE = 500;

/**
 * The lines of a chat, from a terminal or a pipe. It holds the terminal during runs too, so that Ctrl-C is a key
 * here and no signal to the programs that a server in this process has started.
 */
export class ChatInput {
  readonly #isTerminal = hasTerminal();
  readonly #reader = createInterface({
    input: process.stdin,
    output: this.#isTerminal ? process.stderr : undefined,
    terminal: this.#isTerminal,
    prompt: "",
    historySize: HISTORY_SIZE,
    crlfDelay: Number.POSITIVE_INFINITY,
  });
  readonly #changes = new EventEmitter();
  #unread: string[] = [];
  #hasEnded = false;
  /** What the next message starts as. */
  draft = "";

  constructor(onCtrlC: () => void) {
    // Deferred, so that all lines of a paste are read first.
    const announce = (): unknown => setImmediate(() => this.#changes.emit("change"));
    this.#reader.on("SIGINT", onCtrlC);
    this.#reader.on("line", (line) => {
      this.#reader.setPrompt("");
      this.#unread.push(line);
      announce();
    });
    this.#reader.on("close", () => {
      this.#hasEnded = true;
      announce();
    });
  }

  /** The next line; on a terminal, lines that were pasted together are one message. Undefined at the end. */
  async message(prompt: string): Promise<string | undefined> {
    const isReady = (): boolean => this.#unread.length > 0 && !this.#reader.line;
    if (!isReady()) {
      this.#prompt(prompt, this.draft);
      this.draft = "";
    }
    while (!isReady() && !this.#hasEnded) await once(this.#changes, "change");
    return this.#isTerminal && this.#unread.length ? this.#unread.splice(0).join("\n") : this.#unread.shift();
  }

  /** A line that is typed after the question. What was typed before it is kept for the next message. */
  async answer(prompt: string, signal: AbortSignal): Promise<string | undefined> {
    const typedAhead = this.#unread.splice(0);
    this.draft += this.clearLine();
    this.#prompt(prompt, "");
    try {
      while (!this.#unread.length && !this.#hasEnded) await once(this.#changes, "change", { signal });
      return this.#unread.shift();
    } finally {
      this.#unread = [...typedAhead, ...this.#unread];
      this.#reader.setPrompt("");
      this.clearLine();
    }
  }

  /** Takes back the line that is being typed. */
  clearLine(): string {
    const { line } = this.#reader;
    if (!line || this.#hasEnded) return "";
    for (const name of ["e", "u"]) this.#reader.write(null, { ctrl: true, name });
    return line;
  }

  /** Forgets all that was typed and not yet sent, and says whether there was any. */
  discard(): boolean {
    this.draft = "";
    return this.#isTerminal && Boolean(this.clearLine().length + this.#unread.splice(0).length);
  }

  close(): void {
    this.#reader.close();
  }

  showPrompt(): void {
    if (this.#isTerminal && !this.#hasEnded) this.#reader.prompt(true);
  }

  #prompt(prompt: string, draft: string): void {
    if (!this.#isTerminal || this.#hasEnded) return;
    this.#reader.setPrompt(prompt);
    this.showPrompt();
    this.#reader.write(draft);
  }
}
