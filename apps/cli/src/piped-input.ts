import { once } from "node:events";
import { fstatSync } from "node:fs";
import { setImmediate as afterPendingReads, setTimeout as sleep } from "node:timers/promises";
import { MAX_BODY_BYTES } from "@coppice/protocol";

const STDIN_WAIT_SECONDS = 2;

async function staysSilent(): Promise<boolean> {
  const silence = sleep(STDIN_WAIT_SECONDS * 1000, undefined, { ref: false }).then(() => afterPendingReads(true));
  return Promise.race([silence, once(process.stdin, "readable").then(() => false)]);
}

/**
 * All of stdin, unless it is a terminal. A shell's pipe is always waited for, since its input is part of the question.
 * Programs often leave an unused socket there, so `mayGiveUp` stops waiting for one that stays silent.
 */
export async function readPipedInput({ mayGiveUp }: { mayGiveUp: boolean }): Promise<string> {
  if (process.stdin.isTTY) return "";
  if (mayGiveUp && (await staysSilent())) {
    // Without `bigint`, Node 20 keeps the pipe's stats where `require` reads them, and stops following links.
    if (!fstatSync(0, { bigint: true }).isFIFO()) {
      process.stdin.destroy();
      console.error(
        `Nothing came on stdin in ${STDIN_WAIT_SECONDS} s, so it is left out. To wait for it, add --stdin.`,
      );
      return "";
    }
    console.error("Waiting for the piped input. If there is none, add < /dev/null.");
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES)
      throw new Error(`The piped input is over ${MAX_BODY_BYTES / 2 ** 20} MiB. Save it, and name the file instead.`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks)).replaceAll("\r\n", "\n").trimEnd();
}
