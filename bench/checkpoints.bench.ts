// It makes 10,000 files of about 1 KB in 400 folders, as many in `node_modules`, and 200 MB of ignored data, which
// checkpoints keep and git does not. Fifteen times it changes one file, takes a checkpoint, and runs `git add -A` and
// `git write-tree`; the medians count. What is stored is the file and the listings of the folders above it. The delay
// is the 99th percentile from the model to the reader, at 100 deltas a second, while another session takes the folder's
// first checkpoint and fifteen more, less the same with no other session.
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { FileCheckpointStore } from "@coppice/machine";
import { calling, Product, writeFiles } from "@coppice/testing";
import { type Figure, median, timed } from "./figure.ts";

const FILES = 10_000;
const IGNORED_FILES = 1000;
const IGNORED_BYTES = 200e6;
const ROUNDS = 15;
const DELTA_EVERY_MS = 10;

const pathOf = (n: number): string => `package-${n % 20}/folder-${n % 400}/file-${n}.ts`;
const contentOf = (n: number): string => `export const value${n} = ${n};\n`.repeat(40);

async function againstGit({ folder: root, scratch }: Product): Promise<Figure[]> {
  const workers = new FileCheckpointStore(join(scratch, "store"));
  const env = { PATH: process.env.PATH, GIT_DIR: join(scratch, "git"), GIT_WORK_TREE: root };
  const git = (...args: string[]): Buffer => execFileSync("git", args, { cwd: root, env, stdio: "pipe" });
  const withGit = (): Buffer[] => [git("add", "-A"), git("write-tree")];
  let since: string | undefined;
  const checkpoint = async (): Promise<void> => {
    const { state, problem, uncopied } = await workers.run("snapshot", { root, hidden: [], ownFolder: root });
    if (!state || uncopied.length) throw new Error(problem ?? "It left out files.");
    const step = since && { root, from: since, to: state, text: "", otherTexts: [], others: [] };
    const changed = step ? (await workers.run("step", step)).changed : 1;
    if (changed !== 1) throw new Error(`It saw ${changed} changes.`);
    since = state;
  };
  git("init");
  withGit();
  await checkpoint();
  const atFirst = await workers.run("diskUse", {});
  const [own, floor]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    writeFiles(root, { [pathOf(round)]: contentOf(FILES + round) });
    own.push(await timed(checkpoint));
    floor.push(await timed(withGit));
  }
  const { bytes } = await workers.run("diskUse", {});
  return [
    {
      name: "A checkpoint after one change, against git",
      unit: "ms",
      value: median(own),
      floor: median(floor),
      limit: 2,
    },
    { name: "What it stores", unit: "KiB", value: (bytes - atFirst.bytes) / ROUNDS / 1024, limit: 16 },
  ];
}

/** The 99th percentile of the time from the model to the reader, in a session that streams while `work` goes on. */
async function deltaDelay({ model, client }: Product, work: () => Promise<unknown>): Promise<number> {
  let working: Promise<unknown> | undefined;
  let isDone = false;
  model.script(async (reply) => {
    while (!isDone) {
      reply.text(`${performance.now()} `);
      await sleep(DELTA_EVERY_MS);
    }
    reply.finish();
  });
  const { runId } = await client.call("startRun", { body: { sessionId: "new", text: "Talk." } });
  const delays: number[] = [];
  for await (const event of client.follow(runId)) {
    if (event.type !== "message_update" || event.kind !== "text") continue;
    if (working) for (const sent of event.delta.trim().split(" ")) delays.push(performance.now() - Number(sent));
    working ??= work().finally(() => {
      isDone = true;
    });
  }
  await working;
  return delays.sort((a, b) => a - b)[Math.floor(delays.length * 0.99)] ?? Number.NaN;
}

async function addedDelay(product: Product): Promise<Figure> {
  const { model, client, folder: workspace } = product;
  const { sessionId } = await client.call("createSession", { body: { workspace } });
  const edit = (): Promise<unknown> => {
    for (let round = 0; round < ROUNDS; round++)
      model.script(calling({ name: "write_file", args: { path: `new-${round}.txt`, content: "x" } }));
    return client.call("prompt", { body: { sessionId, text: "Edit." } });
  };
  const alone = await deltaDelay(product, () => sleep(3000));
  const beside = await deltaDelay(product, edit);
  return { name: "Delay added to another session's stream", unit: "ms", value: beside - alone, limit: 50 };
}

export async function measure(): Promise<Figure[]> {
  const product = await Product.start();
  try {
    writeFiles(product.folder, Object.fromEntries(Array.from({ length: FILES }, (_, n) => [pathOf(n), contentOf(n)])));
    writeFiles(product.folder, { ".gitignore": "node_modules/\ndata/\n" });
    for (let n = 0; n < FILES; n++) writeFiles(product.folder, { [`node_modules/${pathOf(n)}`]: contentOf(n) });
    for (let n = 0; n < IGNORED_FILES; n++)
      writeFiles(product.folder, { [`data/${n % 10}/${n}.bin`]: randomBytes(IGNORED_BYTES / IGNORED_FILES) });
    return [...(await againstGit(product)), await addedDelay(product)];
  } finally {
    await product.dispose();
  }
}
