import type { ClientHttp2Session } from "node:http2";
import { CoppiceError, unlessAborted } from "@coppice/protocol";
import type * as z from "zod";
import type { CallInput, CallName } from "./program/calls.ts";
import { Channel, ChannelBroken } from "./wire/channel.ts";

export function channelOn(session: ClientHttp2Session, name: CallName, input: unknown): Channel {
  if (session.destroyed || session.closed) throw new ChannelBroken("the link was lost");
  const channel = new Channel(session.request({ ":method": "POST", ":path": `/${name}` }));
  channel.send(input);
  return channel;
}

/** The links that were found silent by `probe`, and have not answered since. */
const silent = new WeakSet<ClientHttp2Session>();

/** Told of each call as it begins. What it gives is called, perhaps twice, once the call is over. */
export type OnCall = (name: CallName) => () => void;

/** Asks things of another machine. A link that fails gives `machine_unreachable`, and a message that names the machine. */
export class Calls {
  constructor(
    readonly name: string,
    private readonly presentSession: () => ClientHttp2Session | undefined,
    private readonly connectedSession: () => Promise<ClientHttp2Session>,
    private readonly onCall?: OnCall,
  ) {}

  call<Name extends CallName, Answer>(name: Name, input: CallInput<Name>, answer: z.ZodType<Answer>): Promise<Answer> {
    return this.talk(name, input, (channel) => channel.receive(answer));
  }

  /** A call with more to it than one answer. */
  talk<Name extends CallName, Result>(
    name: Name,
    input: CallInput<Name>,
    talk: (channel: Channel) => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    return this.begin(
      name,
      input,
      (channel) => unlessAborted(talk(channel), signal).finally(() => channel.close()),
      signal,
    );
  }

  /** A call that goes on after `begin` has resolved, until its channel is closed. The signal counts until it is connected. */
  async begin<Name extends CallName, Result>(
    name: Name,
    input: CallInput<Name>,
    begin: (channel: Channel) => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    const onOver = this.onCall?.(name);
    let channel: Channel | undefined;
    try {
      const session = await unlessAborted(this.connectedSession(), signal);
      if (silent.has(session))
        throw new CoppiceError("machine_unreachable", `The machine "${this.name}" does not answer.`);
      channel = channelOn(session, name, input);
      if (onOver) channel.signal.addEventListener("abort", onOver);
      return await begin(channel);
    } catch (error) {
      channel?.close();
      onOver?.();
      throw this.explained(error);
    }
  }

  /** For housekeeping: no one waits, and a machine that is not connected is left alone. */
  tell<Name extends CallName>(name: Name, input: CallInput<Name>): void {
    const session = this.presentSession();
    if (session && !session.destroyed && !session.closed) channelOn(session, name, input).close();
  }

  /** Pings. If the result is called before the answer has come, new calls fail at once until it does. */
  probe(): () => void {
    const session = this.presentSession();
    if (!session || session.destroyed) return () => undefined;
    let isAnswered = false;
    session.ping(() => {
      isAnswered = true;
      silent.delete(session);
    });
    return () => void (isAnswered || silent.add(session));
  }

  explained(error: unknown): unknown {
    if (!(error instanceof ChannelBroken)) return error;
    const message = `The machine "${this.name}" did not finish answering: ${error.message}. The outcome is unknown.`;
    return new CoppiceError("machine_unreachable", message);
  }
}
