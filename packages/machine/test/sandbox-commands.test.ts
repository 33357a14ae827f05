import { once } from "node:events";
import { createReadStream, existsSync } from "node:fs";
import { text } from "node:stream/consumers";
import { requireSandbox } from "@coppice/testing";
import fc from "fast-check";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { KeptOutput } from "../src/local/sandbox/supervisor/output.ts";
import { SLEEPERS } from "./machine-suite/commands.ts";
import { sandboxPlace } from "./sandbox-support.ts";

test("kept output is a head and a tail of whole characters, however it is sliced", () => {
  const piece = fc.tuple(fc.constantFrom("a", "é", "中", "😀", "word ", "line\n"), fc.nat(30_000));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      const chunks = pieces.map(([unit, count]) => unit.repeat(count));
      const kept = new KeptOutput();
      for (const chunk of chunks) kept.add(chunk);
      const [head = "", tail] = String(kept).split(/\n\[.* were cut here.*\]\n/);
      const whole = chunks.join("");
      expect(Buffer.byteLength(String(kept))).toBeLessThan(60_000);
      expect(tail === undefined ? head === whole : whole.startsWith(head) && whole.endsWith(tail)).toBe(true);
      expect(String(kept).isWellFormed()).toBe(true);
    }),
  );
});

describe("in the sandbox", () => {
  beforeEach((context) => requireSandbox(context));

  test("a sandbox that is killed or frozen from inside is replaced", async () => {
    const { run, say } = await sandboxPlace().open();
    expect((await run("echo kept > /tmp/file; kill -KILL $PPID; sleep 600")).status).toBe("lost");
    expect((await run("kill -STOP $PPID; sleep 600", { timeoutSeconds: 1 })).status).toBe("timed_out");
    expect(await say("cat /tmp/file")).toBe("kept\n");
  });

  test("idling ends processes and /tmp, but not the home, and never a running command", async () => {
    const { at, open } = sandboxPlace();
    const { run } = await open({ idleSeconds: 0.1 });
    await run("true");
    expect((await run("echo a > /tmp/file; echo b > ~/file; sleep 600 & sleep 0.5; cat /tmp/file")).output).toBe("a\n");
    await vi.waitUntil(() => !existsSync(at("tmp")), 30_000);
    const later = await run(`ls /tmp/file 2>/dev/null; cat ~/file; ${SLEEPERS}`);
    expect(later).toMatchObject({ output: "b\n", notes: [expect.stringContaining("idle")] });
  });

  test("a command with more rights shares files, but no processes", async () => {
    const { run, say } = await sandboxPlace().open();
    await run("echo shared > /tmp/file; sleep 600 &");
    expect(await say(`cat /tmp/file; ${SLEEPERS}`, { git: true })).toBe("shared\n");
  });
});

test("with no bubblewrap, commands run on the host without the server's environment", async () => {
  const { at, open } = sandboxPlace();
  vi.stubEnv("PATH", at("nothing"));
  vi.stubEnv("SOME_KEY", "secret");
  const { sandbox, say } = await open();
  expect(sandbox.isIsolated).toBe(false);
  expect(await say('echo "[$SOME_KEY]"; pwd')).toBe(`[]\n${at("work")}\n`);

  // Opening a named pipe to read it waits for a writer, and the reading ends when that has gone.
  await say("mkfifo pipe; sleep 600 > pipe &");
  const reader = createReadStream(at("work/pipe"));
  await once(reader, "open");
  await sandbox.end();
  expect(await text(reader)).toBe("");
});
