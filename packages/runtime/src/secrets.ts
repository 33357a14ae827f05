import type { Tool } from "@coppice/agent";
import { messageOf } from "@coppice/protocol";

/** Local servers take placeholders such as "ollama" or "not-needed", which are ordinary words elsewhere. */
const SHORTEST_SECRET = 12;

/** Keeps the server's own keys and token out of what is stored, shown and sent to a model. */
export class Secrets {
  readonly #values: string[];

  constructor(values: (string | undefined)[]) {
    this.#values = values.filter((value): value is string => (value?.length ?? 0) >= SHORTEST_SECRET);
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
        const onOutput = (delta: string): void => context.onOutput(this.redact(delta));
        const output = await tool.execute(args, { ...context, onOutput }).catch((error: unknown) => {
          throw new Error(this.redact(messageOf(error)));
        });
        return this.redactAll(output);
      },
    };
  }
}
