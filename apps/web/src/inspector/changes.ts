import type { Reading, ReadMessage, ReadTool } from "./reading.ts";

export interface TextChange {
  title: string;
  before: string;
  after: string;
}

export interface Changes {
  texts: TextChange[];
  /** How many messages both requests begin with. */
  kept: number;
  removed: ReadMessage[];
  added: ReadMessage[];
}

function toolText({ description, parameters }: ReadTool): string {
  return `${description}\n${JSON.stringify(parameters, null, 2)}`;
}

/** Everything but the messages, by title. */
function textsOf({ system, tools, parameters }: Reading): Map<string, string> {
  return new Map([
    ["System prompt", system],
    ...tools.map((tool) => [`Tool ${tool.name}`, toolText(tool)] as const),
    ...Object.entries(parameters).map(([name, value]) => [`Parameter ${name}`, JSON.stringify(value)] as const),
  ]);
}

export function changesOf(before: Reading, after: Reading): Changes {
  const [was, is] = [textsOf(before), textsOf(after)];
  const texts = [...new Set([...was.keys(), ...is.keys()])]
    .map((title) => ({ title, before: was.get(title) ?? "", after: is.get(title) ?? "" }))
    .filter((change) => change.before !== change.after);
  const differing = before.messages.findIndex(({ json }, index) => json !== after.messages[index]?.json);
  const kept = differing < 0 ? before.messages.length : differing;
  return { texts, kept, removed: before.messages.slice(kept), added: after.messages.slice(kept) };
}
