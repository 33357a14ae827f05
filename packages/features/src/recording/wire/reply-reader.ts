import type { ModelFinish } from "@coppice/agent";
import { chatMessageIn, type Json, keepReply, replyOf, WIRE_FORMATS } from "@coppice/formats/wire";
import type { WireDecoder } from "@coppice/models/recording";
import { createWireDecoder, Failure } from "@coppice/models/recording";
import type { AssistantMessage, BlockDelta, Draft, WireProtocol } from "@coppice/protocol";
import {
  finishDraft,
  growDraft,
  isObject,
  MOST_MODEL_VALUES,
  messageOf,
  parseBoundedJson,
  previewOf,
  toolCallsOf,
} from "@coppice/protocol";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { MAX_REPLY_BYTES, type Unpacker, unpackerFor } from "./unpack.ts";
import type { Head } from "./upstream.ts";

const LONGEST_COMPLAINT = 600;

export interface ReplyFailure {
  message: string;
  /** Clients ask again after such a failure. */
  isTransient: boolean;
  retryAfterMs?: number;
  /** The bytes stopped, as they also do when the request is given up. */
  isCut?: boolean;
}

/** With a failure, the message is what had come by then, if anything. */
export interface Outcome {
  message?: AssistantMessage;
  failure?: ReplyFailure;
}

function retryAfterOf({ headers }: Head): number | undefined {
  return Number(headers["retry-after-ms"]) || Number(headers["retry-after"]) * 1000 || undefined;
}

/** Makes a message of a reply's bytes, streamed or not, on the decoders of Coppice's own adapters. It never throws. */
export class ReplyReader {
  /** Set as soon as it is known, which may be before the bytes end. */
  outcome?: Outcome;
  readonly #unpack: Unpacker;
  readonly #text = new TextDecoder();
  readonly #wire?: WireDecoder;
  readonly #parser = createParser({ onEvent: (event) => this.#decode(event) });
  #isStream?: boolean;
  /** The body of a reply that is not streamed. */
  #body = "";
  /**
   * The raw message of an unstreamed Chat Completions reply. The decoder would drop fields that Coppice does not use.
   */
  #chatMessage?: Json;
  #draft: Draft = [];
  #finish?: ModelFinish;

  constructor(
    /** With no protocol, only the HTTP status is read. */
    private readonly protocol: WireProtocol | undefined,
    private readonly model: string,
    private readonly head: Head,
  ) {
    this.#unpack = unpackerFor(head.headers["content-encoding"], MAX_REPLY_BYTES);
    this.#wire = protocol && head.status < 300 ? createWireDecoder(protocol) : undefined;
  }

  /** Gives what the message has gained. */
  async read(bytes: Buffer): Promise<BlockDelta[]> {
    if (this.outcome || (!this.#wire && this.head.status < 300)) return [];
    try {
      const text = this.#text.decode(await this.#unpack(bytes), { stream: true });
      // The content type does not decide: some servers stream under a wrong one.
      if (text.trim()) this.#isStream ??= this.#wire !== undefined && !/^\s*[{<]/.test(text);
      if (this.#isStream) this.#parser.feed(text);
      else this.#body += text;
      return this.#settle();
    } catch (error) {
      return this.#settle(error);
    }
  }

  /** `cut` is the reason why the bytes stopped early, if they did. `outcome` is always set after this. */
  end(cut?: unknown): BlockDelta[] {
    if (this.outcome) return [];
    const { head, protocol } = this;
    if (head.status >= 300) {
      const words = previewOf(new Failure("refused", this.#body.slice(0, 64_000)).message, LONGEST_COMPLAINT);
      const isTransient = [408, 409, 429].includes(head.status) || head.status >= 500;
      const message = `The provider answered ${head.status}${words && `: ${words}`}`;
      this.outcome = { failure: { message, isTransient, retryAfterMs: retryAfterOf(head) } };
    } else if (!protocol) this.outcome = {};
    if (this.outcome || !protocol) return [];
    const failure = cut === undefined ? undefined : new Failure("cut", cut);
    try {
      // Some servers leave out the blank line after their last event.
      if (this.#isStream && !failure) this.#parser.feed("\n\n");
      else if (!failure) {
        const body: unknown = parseBoundedJson(this.#body, MOST_MODEL_VALUES);
        const fields = isObject(body) ? body : {};
        if (protocol === "chat-completions") this.#chatMessage = chatMessageIn(fields);
        for (const event of WIRE_FORMATS[protocol].eventsOf(fields)) this.#decode(event);
      }
      this.#finish ??= this.#wire?.decoder.finishEarly?.(failure);
      return this.#settle(this.#finish ? undefined : (failure ?? new Failure("cut")));
    } catch (error) {
      return this.#settle(error);
    }
  }

  #decode(event: EventSourceMessage): void {
    this.#finish ??= this.#wire?.decoder.read(event);
  }

  #settle(error?: unknown): BlockDelta[] {
    const deltas = this.#wire?.decoder.blocks.take() ?? [];
    this.#draft = deltas.reduce(growDraft, this.#draft);
    if (this.#finish) this.outcome = { message: this.#messageOf(this.#finish) };
    else if (error !== undefined) this.outcome = this.#broken(error);
    return deltas;
  }

  #broken(error: unknown): Outcome {
    const kind = error instanceof Failure ? error.kind : undefined;
    const what =
      kind === "cut"
        ? "broke off before it was complete"
        : kind === "reported"
          ? "ended with an error"
          : "could not be read";
    const words = previewOf(messageOf(error), LONGEST_COMPLAINT);
    const failure = {
      message: `The reply ${what}${words ? `: ${words}` : "."}`,
      isTransient: true,
      isCut: kind === "cut",
    };
    if (!this.#draft.length) return { failure };
    return { failure, message: { ...replyOf(finishDraft(this.#draft, "error"), this.model), stopReason: "error" } };
  }

  /**
   * Parses the reply with the reader of requests, so that it matches the agent's next request. Only that reader knows
   * every kind of call.
   */
  #messageOf({ stopReason, usage, replay }: ModelFinish): AssistantMessage {
    const streamed = { ...replyOf(finishDraft(this.#draft, stopReason), this.model), replay };
    if (!this.protocol || !this.#wire) return streamed;
    const wire = this.#chatMessage ? { items: [this.#chatMessage] } : this.#wire.wireOf(streamed, this.#draft);
    const read = replyOf(WIRE_FORMATS[this.protocol].contentOf(wire.items), this.model);
    // Only the decoder separates thinking from text in a Chat Completions reply.
    const knowsMore =
      this.protocol === "chat-completions"
        ? toolCallsOf(read).length > toolCallsOf(streamed).length
        : read.content.some(({ type }) => type !== "thinking");
    const message = knowsMore && stopReason === "stop" ? read : replyOf(streamed.content, this.model);
    return {
      ...message,
      ...(stopReason === "length" && { stopReason }),
      ...(usage && { usage }),
      replay: keepReply(this.protocol, wire, message),
    };
  }
}
