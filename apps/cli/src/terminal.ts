import { createInterface } from "node:readline/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { styleText } from "node:util";
import { messageOf } from "@coppice/protocol";

/** Shows control characters as pictures, so that a model's text cannot move the cursor or reprogram the terminal. */
export function escapeControls(text: string): string {
  return text.replace(/\r(?=\n)/g, "").replace(/[^\P{Cc}\n\t]/gu, (control) => {
    const code = control.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : "\ufffd";
  });
}

/** One line of JSON. `JSON.stringify` leaves some control characters as they are, and terminals obey those too. */
export function jsonLine(value: unknown): string {
  return JSON.stringify(value).replace(/\p{Cc}/gu, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
}

export type Style = "bold" | "dim" | "red" | "green" | "yellow";

/** Text with its control characters escaped, in colour if the stream is a terminal that wants it. */
export function styled(style: Style, text: string, stream: NodeJS.WriteStream = process.stderr): string {
  const wantsColour = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  return wantsColour ? styleText(style, escapeControls(text), { validateStream: false }) : escapeControls(text);
}

export function printError(error: unknown): void {
  console.error(styled("red", `coppice: ${messageOf(error)}`));
}

/** There is a person to ask. */
export function hasTerminal(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** Gives undefined once the input has ended. */
export type ReadLine = (prompt: string) => Promise<string | undefined>;

const TYPE_AHEAD_MS = 100;

/** Lets `ask` read the lines that are typed from now on. */
export async function withTypedLines<Answer>(
  signal: AbortSignal,
  ask: (readLine: ReadLine) => Promise<Answer>,
): Promise<Answer> {
  // The terminal keeps its own line editing, and Ctrl-C stays a signal.
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const ended = new Promise<undefined>((resolve) => lines.once("close", () => resolve(undefined)));
  try {
    // Lines that were typed before the question are read now, and dropped.
    await sleep(TYPE_AHEAD_MS, undefined, { signal });
    return await ask(async (prompt) =>
      process.stdin.readableEnded ? undefined : Promise.race([lines.question(prompt, { signal }), ended]),
    );
  } finally {
    lines.close();
  }
}
