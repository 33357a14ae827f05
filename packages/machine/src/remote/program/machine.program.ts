// Runs on another machine, and does there what the server's own machine does here. It lasts as long as its link.
import { existsSync } from "node:fs";
import { createServer } from "node:http2";
import { dirname, join } from "node:path";
import { Duplex } from "node:stream";
import * as z from "zod";
import { useRipgrepAt } from "../../local/ripgrep.ts";
import { pathFolders, programPath } from "../../system/programs.ts";
import { Channel } from "../wire/channel.ts";
import { keepAlive, SESSION_OPTIONS, socketTo } from "../wire/session.ts";
import { callsOf } from "./calls.ts";
import { Host, type Setup } from "./host.ts";
import { removeOldPrograms } from "./old-programs.ts";

const LONGEST_EXIT_MS = 10_000;
const programs = dirname(programPath("machine"));
const pathOf = (name: string): string | undefined =>
  [programs, ...pathFolders()].map((folder) => join(folder, name)).find((path) => existsSync(path));

let host: Host | undefined;
let answer = async (_name: string, setup: unknown, _channel: Channel): Promise<unknown> => {
  // The first call is `setUp`. It comes from the server that sent this program, so its input is not validated.
  host = new Host(join(programs, "../.."), setup as Setup);
  const calls = callsOf(host);
  answer = async (...call) => calls(...call);
  useRipgrepAt(pathOf("rg"));
  await removeOldPrograms(programs);
  return {
    sandbox: await host.machine.sandboxStatus(),
    lacks: ["bash", "git", "python3", "rg"].filter((name) => !pathOf(name)),
  };
};

const underWay = new Set<Promise<void>>();

async function serve(name: string, channel: Channel): Promise<void> {
  try {
    channel.send(await answer(name, await channel.receive(z.unknown()), channel));
  } catch (error) {
    channel.fail(error);
  }
  channel.close();
}

/** Ends all commands with the link, but gives an interrupted write time to remove its draft. */
async function exit(): Promise<void> {
  setTimeout(() => process.exit(1), LONGEST_EXIT_MS);
  await Promise.allSettled([host?.machine.close(), ...underWay]);
  await Promise.allSettled([...(host?.copies.values() ?? [])].map((copy) => copy.remove()));
  process.exit(0);
}

const link = Duplex.from({ readable: process.stdin, writable: process.stdout }).on("error", () => undefined);
for (const signal of ["SIGHUP", "SIGTERM", "SIGINT"]) process.on(signal, () => link.destroy());
process.stdin.once("end", () => link.destroy());
const server = createServer(SESSION_OPTIONS)
  .on("session", (session) => keepAlive(session.on("error", () => undefined).once("close", exit), link))
  .on("stream", (stream, headers) => {
    stream.respond();
    const served = serve(headers[":path"]?.slice(1) ?? "", new Channel(stream)).finally(() => underWay.delete(served));
    underWay.add(served);
  });
// Not awaited, since the loader has one more line to print before HTTP/2 may begin.
setImmediate(async () => server.emit("connection", await socketTo(link)));
