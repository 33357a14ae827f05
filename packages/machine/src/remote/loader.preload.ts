// The first thing to run on another machine, as `node -e`. It stores Coppice's programs there if they are missing, and starts them.
import { existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** A login script may print too, so our lines are marked. */
const say = (message: object): boolean => process.stdout.write(`\ncoppice ${JSON.stringify(message)}\n`);

/** The server sends nothing more until it has an answer, so no later byte is taken. */
function hear(): Promise<string> {
  return new Promise((done) => {
    const pieces: Buffer[] = [];
    const take = (piece: Buffer): void => {
      pieces.push(piece);
      if (!piece.includes(10)) return;
      process.stdin.off("data", take).pause();
      done(Buffer.concat(pieces).toString());
    };
    process.stdin.on("data", take).resume();
  });
}

async function load(): Promise<void> {
  say({ node: process.versions.node, platform: process.platform, arch: process.arch });
  const { root, build } = JSON.parse(await hear());
  const wanted = join(resolve(homedir(), root.replace(/^~(\/|$)/, "")), "coppice-remote");
  mkdirSync(join(wanted, "programs"), { recursive: true, mode: 0o700 });
  const base = realpathSync(wanted);
  const folder = join(base, "programs", build);
  const hasPrograms = existsSync(folder);
  say({ base, hasPrograms });
  if (!hasPrograms) {
    const files: Record<string, string> = JSON.parse(await hear());
    const draft = mkdtempSync(`${folder}.`);
    try {
      for (const [name, text] of Object.entries(files))
        writeFileSync(join(draft, name), Buffer.from(text, "base64"), { mode: 0o755 });
      if (!existsSync(folder)) renameSync(draft, folder);
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }
  // This file is built for an old Node, where a plain `import` would be compiled to `require`.
  await new Function("url", "return import(url)")(pathToFileURL(join(folder, "machine.program.mjs")).href);
  say({ isReady: true });
}

load().catch((error: Error) => {
  console.error(error.message);
  process.exit(1);
});
