import { addAbortSignal, type Duplex } from "node:stream";
import { unlessAborted } from "@coppice/protocol";
import {
  type BackgroundCommand,
  type BackgroundRequest,
  type Command,
  type CommandResult,
  type Sandbox,
  type StartedCommand,
  type WebRequest,
  type WebResponse,
  withCommand,
} from "../sandbox.ts";
import { BackgroundNews, BackgroundStart, CommandNews, Nothing, WebNews } from "./answers.ts";
import { CANCEL_MS, type Calls } from "./calls.ts";
import type { WorkspaceRef } from "./program/host.ts";
import { type Channel, ChannelBroken } from "./wire/channel.ts";

const MOST_LIVE_CHARACTERS = 8 * 2 ** 20;
const KEPT_CHARACTERS = 32_000;

function lost(machine: string, { message }: Error, output: string): CommandResult {
  const note = `The machine "${machine}" stopped answering while this command was running: ${message}. Its outcome is unknown: it may have had all or part of its effect, so check before repeating it. It is ended there, with all background processes.`;
  return { status: "lost", isOutcomeUnknown: true, output, notes: [note] };
}

/** On abort, asks the other side to stop, and hangs up if it does not answer. Returns a function that undoes this. */
function cancelOn(signal: AbortSignal, link: Calls, channel: Channel): () => void {
  let timer: NodeJS.Timeout | undefined;
  const cancel = (): void => {
    channel.send("cancel");
    // Probe the link, or on a dead link the checkpoint that follows would delay the cancel until the link times out.
    const stopWaiting = link.probe();
    timer = setTimeout(() => {
      stopWaiting();
      channel.close();
    }, CANCEL_MS);
  };
  if (signal.aborted) cancel();
  signal.addEventListener("abort", cancel);
  return () => {
    signal.removeEventListener("abort", cancel);
    clearTimeout(timer);
  };
}

class RemoteBackgroundCommand implements BackgroundCommand {
  readonly startedAt = new Date();
  output = "";
  result?: CommandResult;
  readonly #stop = new AbortController();
  #ended?: Promise<void>;

  constructor(
    private readonly link: Calls,
    readonly id: string,
    readonly files: BackgroundCommand["files"],
    readonly text: string,
    readonly port?: number,
  ) {}

  follow(channel: Channel): void {
    const disarm = cancelOn(this.#stop.signal, this.link, channel);
    const receive = async (): Promise<void> => {
      while (!this.result) Object.assign(this, await channel.receive(BackgroundNews));
    };
    this.#ended = receive()
      .catch((error: Error) => {
        this.result = lost(this.link.name, error, this.output);
      })
      .finally(() => {
        disarm();
        channel.close();
      });
  }

  async stop(): Promise<void> {
    this.#stop.abort();
    await this.#ended;
  }

  async connect(): Promise<Duplex> {
    if (this.result) throw new Error("The command has ended.");
    return this.link.begin("connect", { id: this.id }, (channel) =>
      channel.receive(Nothing).then(() => channel.asSocket()),
    );
  }

  markInUse(): void {
    if (!this.result) this.link.tell("markInUse", { id: this.id });
  }
}

/** Stands for a sandbox on another machine. */
export class RemoteSandbox implements Sandbox {
  background: RemoteBackgroundCommand[] = [];
  #running = 0;

  constructor(
    private readonly link: Calls,
    private readonly ref: WorkspaceRef,
    readonly isIsolated: boolean,
    readonly hasNetwork: boolean,
    /** For the next command's result. */
    private readonly notes: string[],
  ) {}

  get isDormant(): boolean {
    return !this.#running && this.background.every(({ result }) => result);
  }

  async run({ signal, onOutput, ...command }: Command): Promise<CommandResult> {
    const { link, ref, isIsolated } = this;
    let [output, liveCharacters] = ["", 0];
    const receive = async (channel: Channel): Promise<CommandResult> => {
      const disarm = cancelOn(signal, link, channel);
      try {
        for (;;) {
          const news = await channel.receive(CommandNews);
          if (typeof news !== "string") return news;
          output = (output + news).slice(-KEPT_CHARACTERS);
          liveCharacters += news.length;
          if (liveCharacters <= MOST_LIVE_CHARACTERS) onOutput?.(news);
        }
      } catch (error) {
        if (error instanceof ChannelBroken) return lost(link.name, error, output);
        throw error;
      } finally {
        disarm();
        channel.close();
      }
    };
    this.#running++;
    try {
      const result = await link.begin("run", { ref, command, isIsolated }, receive, signal);
      return { ...result, notes: [...this.notes.splice(0), ...result.notes] };
    } finally {
      this.#running--;
    }
  }

  start({ signal, ...request }: BackgroundRequest): Promise<StartedCommand> {
    const { link, ref, isIsolated } = this;
    const begin = async (channel: Channel): Promise<StartedCommand> => {
      const { id, files, notes, ...news } = await channel
        .receive(BackgroundStart)
        .finally(cancelOn(signal, link, channel));
      const command = Object.assign(new RemoteBackgroundCommand(link, id, files, request.text, request.port), news);
      command.follow(channel);
      if (!command.result) this.background = withCommand(this.background, command);
      return { command, notes: [...this.notes.splice(0), ...notes] };
    };
    return link.begin("start", { ref, request, isIsolated }, begin, signal);
  }

  get({ url, headers, admit, signal }: WebRequest): Promise<WebResponse> {
    const receive = async (channel: Channel): Promise<WebResponse> => {
      for (;;) {
        const news = await channel.receive(WebNews);
        if (!("admit" in news)) return Object.assign(addAbortSignal(signal, channel.asSocket()), news);
        await admit(news.admit);
        channel.send(null);
      }
    };
    const input = { ref: this.ref, url: url.href, headers };
    return this.link.begin("get", input, (channel) => unlessAborted(receive(channel), signal), signal);
  }

  async end(): Promise<void> {
    await this.link.call("endSandbox", this.ref, Nothing);
  }
}
