import type { Tool } from "@coppice/agent";
import { messageOf } from "@coppice/protocol";

/** Local servers take placeholders such as "ollama" or "not-needed", which are ordinary words elsewhere. */
const SHORTEST_SECRET = 12;

/** Keeps the server's own keys and token out of what is stored, shown and sent to a model. */
export class Secrets {
  readonly #values: string[] = [];

  constructor(values: (string | undefined)[]) {
    this.add(values);
  }

  add(values: (string | undefined)[]): void {
    this.#values.push(...values.filter((value): value is string => (value?.length ?? 0) >= SHORTEST_SECRET));
  }

  redact(text: string): string {
    return this.#values.reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text);
  }

  /** A copy with every text in it redacted. */
  redactAll<Value>(value: Value): Value {
    return JSON.parse(JSON.stringify(value, (_, part) => (typeof part === "string" ? this.redact(part) : part)));
  }

  /** A workspace often holds a copy of the key, in a `.env` of its own. */
  guard(tool: Tool): Tool {
    return {
      ...tool,
      execute: async (args, context) => {
        let heldBack = "";
        const onOutput = (delta: string): void => {
          const text = this.redact(heldBack + delta);
          const end = text.length - this.#unfinishedLength(text);
          heldBack = text.slice(end);
          context.onOutput(text.slice(0, end));
        };
        const output = await tool.execute(args, { ...context, onOutput }).catch((error: unknown) => {
          throw new Error(this.redact(messageOf(error)));
        });
        context.onOutput(heldBack);
        return this.redactAll(output);
      },
    };
  }

  /** How much of the text's end could be the start of a secret whose rest is still to come. */
  #unfinishedLength(text: string): number {
    const lengths = this.#values.map((secret) => {
      let length = secret.length - 1;
      while (!text.endsWith(secret.slice(0, length))) length--;
      return length;
    });
    return Math.max(0, ...lengths);
  }
}
