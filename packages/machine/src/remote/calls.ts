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

/** How long the other side has after a cancel, before the link is taken to be stuck. */
export const CANCEL_MS = 5000;
/** A run that has given up makes its last calls within this time. */
const LAST_CALLS_MS = 2000;

/** The links that were found silent by `probe`, and have not answered since. */
const silent = new WeakSet<ClientHttp2Session>();

/** Called as each call begins. The returned function is called, perhaps twice, once the call is over. */
export type OnCall = (name: CallName) => () => void;

/** Asks things of another machine. A link that fails gives `machine_unreachable`, and a message that names the machine. */
export class Calls {
  /** Each ends one wait. */
  readonly #waits = new Set<() => void>();
  #gaveUpAt = 0;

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

  /**
   * A call that goes on after `begin` has resolved, until its channel is closed. The signal applies only until it
   * connects.
   */
  async begin<Name extends CallName, Result>(
    name: Name,
    input: CallInput<Name>,
    begin: (channel: Channel) => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    const onOver = this.onCall?.(name);
    let channel: Channel | undefined;
    try {
      const session = await unlessAborted(this.#sessionUnlessGivenUp(), signal);
      if (silent.has(session)) throw this.#noAnswer();
      channel = channelOn(session, name, input);
      if (onOver) channel.signal.addEventListener("abort", onOver);
      return await this.waitOn(channel, begin(channel));
    } catch (error) {
      channel?.close();
      onOver?.();
      throw this.explained(error);
    }
  }

  /** The channel is closed if the wait is given up. */
  waitOn<Result>(channel: Channel, answer: Promise<Result>): Promise<Result> {
    const giveUp = (): void => channel.close();
    this.#waits.add(giveUp);
    return answer.finally(() => this.#waits.delete(giveUp));
  }

  /** Fails what these calls wait for, unless the machine answers a ping in time. Those of others go on waiting. */
  giveUpIfSilent(): void {
    const isSilent = this.probe();
    setTimeout(() => {
      if (!isSilent() && this.presentSession()) return;
      this.#gaveUpAt = Date.now();
      for (const giveUp of this.#waits) giveUp();
    }, CANCEL_MS).unref();
  }

  /** For housekeeping: no one waits, and a machine that is not connected is left alone. */
  tell<Name extends CallName>(name: Name, input: CallInput<Name>): void {
    const session = this.presentSession();
    if (session && !session.destroyed && !session.closed) channelOn(session, name, input).close();
  }

  /** Pings. If the result is called before the answer has come, it gives true, and new calls fail at once until then. */
  probe(): () => boolean {
    const session = this.presentSession();
    if (!session || session.destroyed) return () => false;
    let isAnswered = false;
    session.ping(() => {
      isAnswered = true;
      silent.delete(session);
    });
    return () => {
      if (!isAnswered) silent.add(session);
      return !isAnswered;
    };
  }

  explained(error: unknown): unknown {
    if (!(error instanceof ChannelBroken)) return error;
    const message = `The machine "${this.name}" did not finish answering: ${error.message}. The outcome is unknown.`;
    return new CoppiceError("machine_unreachable", message);
  }

  #sessionUnlessGivenUp(): Promise<ClientHttp2Session> {
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(this.#noAnswer());
      if (Date.now() - this.#gaveUpAt < LAST_CALLS_MS && !this.presentSession()) return giveUp();
      this.#waits.add(giveUp);
      this.connectedSession()
        .then(resolve, reject)
        .finally(() => this.#waits.delete(giveUp));
    });
  }

  #noAnswer(): CoppiceError {
    return new CoppiceError("machine_unreachable", `The machine "${this.name}" does not answer.`);
  }
}
