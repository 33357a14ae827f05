import { beforeEach, describe, expect, test } from "vitest";
import { type Fixtures, signal } from "./fixtures.ts";

export const SLEEPERS = "cat /proc/[0-9]*/cmdline 2>/dev/null | tr '\\0' ' ' | grep -o 'sleep 6[0-9][0-9]' | sort -u";

export function describeCommands({ shop, managed, requireIsolation }: Fixtures) {
  describe("commands", () => {
    beforeEach((context) => requireIsolation(context));

    test("a command has no input, and its two outputs keep their order", async () => {
      const { run } = await managed();
      const result = await run("cat; echo 1; echo 2 >&2; echo 3 > /dev/stdout; echo 4 > /dev/stderr; exit 7");
      expect(result).toEqual({ status: "exited", exitCode: 7, output: "1\n2\n3\n4\n", notes: [] });
      expect((await run("kill -KILL $$")).exitCode).toBe(137);
    });

    test("a flood is capped, live and in the result", async () => {
      const { say } = await managed();
      let live = "";
      const flood = "echo first; yes 中😀 | head -n 3000000 | tr -d '\\n'; echo last";
      const output = await say(flood, { onOutput: (delta) => (live += delta) });
      for (const shown of [output, live]) expect(shown).toMatch(/^first\n[^\uFFFD]*last\n$/);
      expect(output).toContain("of 21,000,011 bytes");
      expect(Buffer.byteLength(live)).toBeLessThan(260_000);
    });

    test("a cancel ends all that the command started, and spares earlier jobs", async () => {
      const { run, say } = await managed();
      await run("sleep 600 &");
      const stop = new AbortController();
      const tree = `trap '' TERM; n=60; timeout 700 sleep $n"1" & (setsid sleep $n"2" &); env -i setsid sleep $n"3" &
      until [ $(${SLEEPERS} | wc -l) = 4 ]; do sleep 0.02; done; echo up; wait`;
      const result = await run(tree, { signal: stop.signal, onOutput: () => stop.abort() });
      expect(result).toMatchObject({ status: "cancelled", output: "up\n" });
      expect(await say(SLEEPERS)).toBe("sleep 600\n");
    });

    test("a timeout ends an endless printer", async () => {
      const { run } = await managed();
      expect((await run("yes", { timeoutSeconds: 0.5 })).status).toBe("timed_out");
    });

    test("a background process outlasts its command, and ends with the sandbox", async () => {
      const { workspace, say } = await managed();
      await say("sleep 600 &");
      await expect.poll(() => say(SLEEPERS)).toBe("sleep 600\n");
      await (await workspace.sandbox()).end();
      expect(await say(SLEEPERS)).toBe("");
    });

    test("a command that is started goes on beside others, is reached on its port, and ends with the sandbox", async () => {
      const { workspace, say } = await managed();
      const sandbox = await workspace.sandbox();
      const text = `node -e 'net.createServer((c) => c.on("error", () => {}).pipe(c)).listen(18123, () => console.log("up"))'`;
      const { command } = await sandbox.start({ text, port: 18_123, signal });
      await expect.poll(() => say(`cat ${command.files.log}`)).toBe("up\n");
      const connection = await command.connect();
      expect((await connection.end("ping").toArray()).join("")).toBe("ping");
      expect([sandbox.background, command.output, command.result]).toEqual([[command], "up\n", undefined]);
      await sandbox.end();
      await expect.poll(() => command.result).toBeDefined();
      await expect(command.connect()).rejects.toThrow("has ended");
    });

    test("to discard a session ends the command that it is running", async () => {
      const { machine, owner, run } = await managed();
      let discarded: Promise<void> | undefined;
      const { status } = await run("echo up; sleep 600", { onOutput: () => (discarded ??= machine.discard(owner)) });
      await discarded;
      expect([status, await machine.find(owner)]).toEqual([expect.stringMatching(/lost|exited/), undefined]);
    });

    test("a command is kept from what tools are kept from", async () => {
      const { say, read, exists } = await shop();
      expect(await say("cat out/a logs/one/.env; touch .git/new; echo made > new")).not.toContain("secret");
      expect([await read("new"), await exists(".git/new")]).toEqual(["made\n", false]);
    });
  });
}
