// Gets Coppice's programs running at the other end of a link. `loader.preload.ts` is the other half.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import type { Duplex } from "node:stream";
import * as z from "zod";
import { attempt } from "../system/errors.ts";
import { programPath } from "../system/programs.ts";
import { AbsolutePath } from "./answers.ts";

const MAX_GREETING_BYTES = 1 << 16;
const PROGRAMS = [
  ...["machine", "files", "supervisor"].map((name) => programPath(name)),
  programPath("network", "preload.cjs"),
];

const Word = z.string().regex(/^[\w.+-]{1,40}$/);
const System = z.object({ node: Word, platform: Word, arch: Word });
const Folder = z.object({ base: AbsolutePath, hasPrograms: z.boolean() });

/** `base` is the folder that has all that Coppice keeps there. */
export type Greeting = z.infer<typeof System> & { base: string };

/** The arguments for `node`. They have no character that a shell treats specially within single quotes. */
export async function loaderArguments(): Promise<string[]> {
  const code = (await readFile(programPath("loader", "preload.cjs"))).toString("base64");
  return ["-e", `eval(Buffer.from("${code}","base64").toString())`];
}

let programsHash: Promise<string> | undefined;

async function hashPrograms(): Promise<string> {
  const hash = createHash("sha256");
  for (const path of PROGRAMS) hash.update(await readFile(path));
  return hash.digest("hex").slice(0, 16);
}

function refuseIfUnfit({ node, platform }: z.infer<typeof System>): void {
  const [major = 0, minor = 0] = node.split(".").map(Number);
  if (platform === "win32") throw new Error("it runs Windows. Use a machine with Linux or macOS, or WSL");
  if (major < 20 || (major === 20 && minor < 19))
    throw new Error(`it has Node.js ${node}. Install 20.19 or newer there, or give its path as "node"`);
}

export async function shakeHands(link: Duplex, root: string, signal: AbortSignal): Promise<Greeting> {
  let heardBytes = 0;
  // Reads a byte at a time, since the bytes after the last line belong to HTTP/2.
  const hear = async <Message>(schema: z.ZodType<Message>): Promise<Message> => {
    for (let line: Buffer[] = []; heardBytes < MAX_GREETING_BYTES; ) {
      const byte: Buffer | null = link.read(1);
      if (!byte) {
        await once(link, "readable", { signal });
        continue;
      }
      heardBytes++;
      line.push(byte);
      if (byte[0] !== 10) continue;
      const json = /^coppice (\{.*\})\n$/.exec(Buffer.concat(line).toString())?.[1];
      const { data } = schema.safeParse(json && attempt(() => JSON.parse(json)));
      if (data) return data;
      line = [];
    }
    throw new Error("it prints too much when one logs in. Make its login scripts quiet for commands");
  };
  const say = (message: object): boolean => link.write(`${JSON.stringify(message)}\n`);

  const system = await hear(System);
  refuseIfUnfit(system);
  const fitsOurRipgrep = system.platform === process.platform && system.arch === process.arch;
  programsHash ??= hashPrograms();
  say({ root, build: `${await programsHash}${fitsOurRipgrep ? "-rg" : ""}` });
  const { base, hasPrograms } = await hear(Folder);
  if (!hasPrograms) {
    const paths = fitsOurRipgrep ? [...PROGRAMS, (await import("@vscode/ripgrep")).rgPath] : PROGRAMS;
    const files = paths.map(async (path) => [basename(path), await readFile(path, "base64")]);
    say(Object.fromEntries(await Promise.all(files)));
  }
  await hear(z.object({ isReady: z.literal(true) }));
  return { ...system, base };
}
