import { examine } from "@coppice/server";
import { harmless } from "./terminal.ts";

const STATE_WIDTH = 9;
const NAME_WIDTH = 14;

export async function doctor(): Promise<void> {
  const checks = await examine(process.env);
  for (const { name, state, finding, advice } of checks) {
    const lines = [...finding.split("\n"), ...(advice ? [advice] : [])].map(harmless);
    const text = lines.join(`\n${" ".repeat(STATE_WIDTH + NAME_WIDTH)}`);
    console.log(state.padEnd(STATE_WIDTH) + name.padEnd(NAME_WIDTH) + text);
  }
  if (checks.some(({ state }) => state === "failed")) process.exitCode = 1;
}
