import { requireSandbox } from "@coppice/testing";
import { beforeEach, expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../src/index.ts";
import { sandboxPlace } from "./sandbox-support.ts";

beforeEach((context) => requireSandbox(context));

const limited = (limits: object) => sandboxPlace().open({ limits: { ...DEFAULT_LIMITS, ...limits } });
const holding = (megabytes: number) =>
  `node -e 'globalThis.held = Buffer.alloc(${megabytes} * 2 ** 20, 1); setTimeout(() => {}, 40_000)'`;

test("memory counts over all processes, and only the command that uses the most is ended", async () => {
  const { run, say } = await limited({ memoryMB: 150 });
  await run("sleep 600 & echo $! > /tmp/small");
  const result = await run(`${holding(60)} & ${holding(60)} & ${holding(60)}; wait`);
  expect(result).toMatchObject({ exitCode: 137, notes: [expect.stringMatching(/150 MB of memory.*limits.memoryMB/)] });
  expect(await say("kill -0 $(cat /tmp/small) && echo alive")).toBe("alive\n");
});

test("memory that is only reserved, as by WebAssembly, does not count", async () => {
  const { run } = await limited({ memoryMB: 150 });
  const command = "node -e 'new WebAssembly.Memory({ initial: 1, maximum: 65536 }); console.log(1)'";
  expect(await run(command)).toMatchObject({ exitCode: 0, output: "1\n", notes: [] });
});

test("too many processes end their command, also when it has left them behind", async () => {
  const { run, say } = await limited({ processes: 10 });
  const many = (count: number) => `for i in $(seq ${count}); do setsid sleep 40 & done`;
  const met = [expect.stringMatching(/10 processes.*limits.processes/)];
  expect(await run(`${many(20)}; sleep 40`)).toMatchObject({ exitCode: 137, notes: met });
  expect((await run(many(20))).notes).toEqual(met);
  expect((await run(many(5))).notes).toEqual([]);
  expect(await say("cat /proc/[0-9]*/cmdline | grep -zc '^40$'")).toBe("5\n");
});

test.for(["/tmp", "/dev/shm"])("a command that overfills %s is ended, and the next can clear up", async (folder) => {
  const { run } = await limited({ tmpMB: 4 });
  const met = [expect.stringMatching(/4 MB in \/tmp.*limits.tmpMB/)];
  expect((await run(`truncate -s 1G ${folder}/sparse; head -c 3M /dev/zero > ${folder}/a`)).notes).toEqual([]);
  expect(await run(`head -c 3M /dev/zero > ${folder}/b; sleep 40`)).toMatchObject({ exitCode: 137, notes: met });
  expect(await run(`rm ${folder}/b`)).toMatchObject({ exitCode: 0, notes: [] });
});

test("a workspace that lies in /tmp does not count as /tmp", async () => {
  const { run } = await limited({ tmpMB: 4 });
  expect(await run("head -c 6M /dev/zero > data; sleep 0.5")).toMatchObject({ exitCode: 0, notes: [] });
});

test("processes that were never waited for count against their parent's command, not another", async () => {
  const { run, say } = await limited({ processes: 12 });
  const zombies = "grep -ls '^State:.Z' /proc/[0-9]*/status | wc -l";
  await run("(for i in $(seq 7); do sleep 0.3 & done; exec sleep 41) &");
  await expect.poll(() => say(zombies)).toBe("7\n");
  expect((await run("for i in $(seq 5); do sleep 42 & done; sleep 0.5")).notes).toHaveLength(1);
  expect(await say("cat /proc/[0-9]*/cmdline | grep -z '^4[12]$' | tr '\\0' ' '")).toBe("42 ".repeat(5));
});
