import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import type { BackgroundCommand, BackgroundRequest, Command, Sandbox } from "../../sandbox.ts";
import type { Channel } from "../wire/channel.ts";
import type { Host, WorkspaceRef } from "./host.ts";

const LOOK_MS = 100;

/** `isIsolated`: the command was allowed on the understanding that it is confined. */
type Permitted = { ref: WorkspaceRef; isIsolated: boolean };

/** Aborts when the server sends another message, or disconnects. */
function cancelOf(channel: Channel): AbortSignal {
  const cancel = new AbortController();
  const abort = (): void => cancel.abort();
  channel.receive(z.unknown()).then(abort, abort);
  return cancel.signal;
}

export class CommandCalls {
  readonly #background = new Map<string, BackgroundCommand>();

  constructor(private readonly host: Host) {}

  /** Sends the output as it comes, and then the result. */
  async run(input: Permitted & { command: Omit<Command, "signal" | "onOutput"> }, channel: Channel): Promise<object> {
    const signal = cancelOf(channel);
    return (await this.#sandboxAsPermitted(input)).run({
      ...input.command,
      signal,
      onOutput: (delta) => channel.send(delta),
    });
  }

  /** Sends the start, and then each change until the end. Another message from the server stops the command. */
  async start(input: Permitted & { request: Omit<BackgroundRequest, "signal"> }, channel: Channel): Promise<object> {
    const signal = cancelOf(channel);
    const { command, notes } = await (await this.#sandboxAsPermitted(input)).start({ ...input.request, signal });
    const { id, files } = command;
    let { output } = command;
    this.#background.set(id, command);
    channel.send({ id, files, notes, output, result: command.result });
    while (!command.result) {
      await sleep(LOOK_MS, undefined, { signal }).catch(() => command.stop());
      if (output !== command.output) channel.send({ output: command.output });
      output = command.output;
    }
    this.#background.delete(id);
    return { output, result: command.result };
  }

  markInUse({ id }: { id: string }): void {
    this.#background.get(id)?.markInUse();
  }

  /** Says that it is connected, and then carries the bytes. */
  async connect({ id }: { id: string }, channel: Channel): Promise<void> {
    const connection = await this.#background.get(id)?.connect();
    if (!connection) throw new Error("The command has ended.");
    channel.send(null);
    const socket = channel.asSocket();
    await pipeline(socket, connection, socket);
  }

  /** Asks about each address, and then sends the response's head and its body. */
  async get(
    input: { ref: WorkspaceRef; url: string; headers: Record<string, string> },
    channel: Channel,
  ): Promise<void> {
    const response = await (await this.#sandbox(input.ref)).get({
      url: new URL(input.url),
      headers: input.headers,
      signal: channel.signal,
      async admit(address) {
        channel.send({ admit: address });
        await channel.receive(z.null());
      },
    });
    const { statusCode, statusMessage, headers } = response;
    channel.send({ statusCode, statusMessage, headers });
    await channel.sendBytes(response);
  }

  async endSandbox(ref: WorkspaceRef): Promise<void> {
    await (await this.#sandbox(ref)).end();
  }

  async #sandboxAsPermitted({ ref, isIsolated }: Permitted): Promise<Sandbox> {
    const sandbox = await this.#sandbox(ref);
    if (isIsolated && !sandbox.isIsolated)
      throw new Error("The machine has come back with no sandbox, so nothing was run.");
    return sandbox;
  }

  async #sandbox(ref: WorkspaceRef): Promise<Sandbox> {
    return (await this.host.workspace(ref)).sandbox();
  }
}
