import { appendFileSync } from "node:fs";
import type { AgentMessage } from "@coppice/protocol";
import type { LogRecord } from "@coppice/session";
import type { Product } from "@coppice/testing";

export function markdownSection(number: number): string {
  return `## Step ${number}

The total is **rounded twice**, once in \`total()\` and once in the view, so a cart can be off by a cent.

- Keep prices in cents
- Round once, at the end

\`\`\`ts
export function total${number}(items: Item[]): number {
  const cents = items.reduce((sum, item) => sum + item.price * item.count, 0);
  return Math.round(cents) / 100;
}
\`\`\`

| case | before | after |
| ---- | ------ | ----- |
| ${number} items | 10.01 | 10.00 |

`;
}

function exchange(number: number): AgentMessage[] {
  const call = { type: "toolCall", id: `call${number}`, name: "read_file", arguments: { path: "cart.ts" } } as const;
  const reply = { role: "assistant", model: "scripted", usage: { input: 100, output: 10 } } as const;
  const text = (text: string): { type: "text"; text: string }[] => [{ type: "text", text }];
  return [
    { role: "user", content: text(`Why is total ${number} wrong?`) },
    { ...reply, content: [call], stopReason: "toolUse" },
    { role: "toolResult", toolCallId: call.id, toolName: call.name, isError: false, content: text("export {};") },
    { ...reply, content: text(markdownSection(number)), stopReason: "stop" },
  ];
}

/** One path, in runs of four entries: question, tool call, result, answer. */
export function recordsOf(sessionId: string, entryCount: number): LogRecord[] {
  const records: LogRecord[] = [];
  let parentId: string | null = null;
  for (let number = 0; number < entryCount / 4; number++) {
    const runId = `${sessionId}.r${number}`;
    const timestamp = new Date(number * 1000).toISOString();
    records.push({ type: "run", id: runId, parentId, timestamp, fork: false, model: "scripted", settings: {} });
    for (const message of exchange(number)) {
      const id = `e${records.length}`;
      records.push({ type: "message", id, parentId, timestamp, runId, message });
      parentId = id;
    }
    records.push({ type: "run_end", runId, timestamp, status: "completed", leafId: parentId });
  }
  return records;
}

export function linesOf(records: readonly object[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

/** Restarts the server. */
export async function writeLongSession(product: Product, entryCount: number): Promise<string> {
  const { sessionId } = await product.client.call("createSession", { body: {} });
  await product.kill();
  appendFileSync(product.logPath(sessionId), linesOf(recordsOf(sessionId, entryCount)));
  await product.serve();

  const { entryCount: read, warnings } = await product.client.call("sessionOverview", { id: sessionId });
  if (read !== entryCount) throw new Error(`The server read ${read} of ${entryCount} entries. ${warnings.join(" ")}`);
  return sessionId;
}

/** Entries between two compactions, and those that each keeps. */
const WINDOW = 48;
const KEPT = 16;

/** A path that outgrows the model's window is compacted again and again. So any size sends the model as much. */
export function compacted(records: LogRecord[]): LogRecord[] {
  const entries = records.filter((record) => record.type === "message");
  const entriesAfter = new Map(entries.map((entry, index) => [entry, entries.length - index - 1]));
  return records.flatMap((record): LogRecord[] => {
    const left = record.type === "message" ? (entriesAfter.get(record) ?? 0) : 0;
    const [firstKept, next] = [entries.at(-left - KEPT), entries.at(-left)];
    if (record.type !== "message" || !left || left % WINDOW !== KEPT || !firstKept || !next) return [record];
    const { message: _, ...place } = record;
    next.parentId = `c${record.id}`;
    const summary = { summary: "Totals were rounded twice.", firstKeptEntryId: firstKept.id, tokensBefore: 9000 };
    return [record, { ...place, type: "compaction", id: next.parentId, parentId: record.id, ...summary }];
  });
}
