import { type EventOf, numbered, typedAnswer } from "@coppice/protocol";
import { escapeControls, type ReadLine, styled } from "./terminal.ts";

/** The bar on each line keeps the model's text from being mistaken for Coppice's own output. */
function describe({ question, options, via }: EventOf<"question">): string {
  const lines = [question, ...numbered(options)].join("\n").replace(/^/gm, "│ ");
  return `${styled("yellow", `? ${via ? "A sub-agent" : "The agent"} asks:`)}\n${escapeControls(lines)}`;
}

/** Null if the input ends first. */
export async function readAnswer(asked: EventOf<"question">, readLine: ReadLine): Promise<string | null> {
  console.error(describe(asked));
  for (;;) {
    const line = await readLine(asked.options?.length ? "A number, or your own answer: " : "Your answer: ");
    if (line === undefined) return null;
    if (line.trim()) return typedAnswer(line, asked.options);
  }
}

export function decline(asked: EventOf<"question">): null {
  console.error(`${describe(asked)}\nIt gets no answer, since there is no terminal to ask in.`);
  return null;
}
