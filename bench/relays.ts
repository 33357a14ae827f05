// The servers that the relay benchmarks compare, each in a process of its own, and the one reader of them all.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { fileURLToPath } from "node:url";
import type { Product, Reply } from "@coppice/testing";
import { createParser } from "eventsource-parser";
import { PEER_ENV, peerProgram } from "./peer-program.ts";

export const FLOOR = "pipe";
export const OURS = "Coppice";
export const PEERS = ["AI SDK", "pi"] as const;
export type RelayName = typeof FLOOR | typeof OURS | (typeof PEERS)[number];

export interface Relay {
  pid: number | undefined;
  url: string;
  stop(): Promise<unknown>;
}

/** The fields in which any of the relays carries a delta. */
interface RelayedEvent {
  delta?: string;
  inputTextDelta?: string;
  choices?: { delta: { content?: string; tool_calls?: { function: { arguments: string } }[] } }[];
}

function programOf(name: RelayName): string {
  if (name === FLOOR) return fileURLToPath(new URL("peers/pipe-relay.mjs", import.meta.url));
  return peerProgram(name === "pi" ? "pi-relay.mjs" : "ai-sdk-relay.mjs");
}

/** Starts a relay in front of the product's scripted model. */
export async function startRelay(name: RelayName, product: Product): Promise<Relay> {
  if (name === OURS) {
    await product.serve();
    const url = `${product.url}/api/chat?session=none`;
    return { pid: product.server?.process.pid, url, stop: () => product.kill("SIGTERM") };
  }
  const child = spawn(process.execPath, [programOf(name)], {
    cwd: product.folder,
    env: { ...PEER_ENV, HOME: product.scratch, MODEL_URL: product.model.url },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const url = String(await once(child.stdout, "data")).trim();
  const stop = (): Promise<unknown> => {
    child.kill();
    return exited;
  };
  return { pid: child.pid, url, stop };
}

/** One delta in a chunk with the fields that OpenAI sends. */
export function sendDelta(reply: Reply, delta: object): boolean {
  return reply.data({
    id: "chatcmpl-B9MHDbslfkBeAs8l4bebGdFOJ6PeG",
    object: "chat.completion.chunk",
    created: 1741570283,
    model: "scripted",
    choices: [{ index: 0, delta, logprobs: null, finish_reason: null }],
  });
}

/** Sends a prompt in a new session, and reads the stream to its end. */
export async function readDeltas({ url }: Relay, onDelta: (delta: string) => void): Promise<void> {
  const parser = createParser({
    onEvent({ data }) {
      if (data === "[DONE]") return;
      const event: RelayedEvent = JSON.parse(data);
      const raw = event.choices?.[0]?.delta;
      const delta = event.delta ?? event.inputTextDelta ?? raw?.content ?? raw?.tool_calls?.[0]?.function.arguments;
      if (delta) onDelta(delta);
    },
  });
  const asking = request(url, { method: "POST", headers: { "content-type": "application/json" } });
  asking.end(JSON.stringify({ sessionId: "new", text: "Go." }));
  const [response] = (await once(asking, "response")) as [IncomingMessage];
  if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}.`);
  await once(
    response.setEncoding("utf8").on("data", (text: string) => parser.feed(text)),
    "end",
  );
}
