import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Product } from "@coppice/testing";

export type Seed = [id: string, parentId: string | null, role: "user" | "assistant"];

/** Writes a session whose messages each say their id, before the server has looked for it. Gives its URL. */
export async function growSession(product: Product, seeds: Seed[]): Promise<string> {
  const timestamp = "2026-12-01T09:00:00.000Z";
  const entries = seeds.map(([id, parentId, role]) => ({
    type: "message",
    id,
    parentId,
    timestamp,
    message: {
      role,
      content: [{ type: "text", text: id }],
      ...(role === "assistant" && { model: "scripted", stopReason: "stop" }),
    },
  }));
  const records = [{ type: "session", version: 1, id: "grown", createdAt: timestamp }, ...entries];
  const path = product.logPath("grown");
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  await product.restart();
  return `${product.url}/s/grown`;
}

/** One question after another's answer: q0, a0, q1, a1… */
export function straight(turns: number): Seed[] {
  return Array.from({ length: turns }, (_, turn): Seed[] => [
    [`q${turn}`, turn ? `a${turn - 1}` : null, "user"],
    [`a${turn}`, `q${turn}`, "assistant"],
  ]).flat();
}
