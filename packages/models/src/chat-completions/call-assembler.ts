import { JsonScanner, parseJson } from "@coppice/protocol";
import type { BlockWriter } from "../block-writer.ts";
import type { CallFragment } from "./chunk.ts";

const MOST_UNJOINED = 100;

/**
 * One call's arguments, from pieces that either follow each other or, at some gateways, each repeat all that came
 * before. `{"a":` and then `{"a":1}` could be either, so such pieces are held until it is known which.
 */
class CallArguments {
  #joined = "";
  /** A piece may be a slice that keeps a whole network buffer in memory, so pieces are joined after a few have come. */
  readonly #unjoined: string[] = [];
  #length = 0;
  #untaken = "";
  readonly #held: string[] = [];
  readonly #scanner = new JsonScanner();
  /** With most servers, nothing ever asks `isClosed`. */
  #unscanned = "";

  /** What is certain so far. It only ever grows. */
  get text(): string {
    this.#join();
    return this.#joined;
  }

  get isClosed(): boolean {
    this.#join();
    this.#scanner.feed(this.#unscanned);
    this.#unscanned = "";
    const latest = this.#held.at(-1);
    return (latest ? new JsonScanner().feed(latest) : this.#scanner).isClosed;
  }

  isRepeatedBy(piece: string): boolean {
    const latest = this.#held.at(-1);
    // The lengths come first: comparing text that was joined from many pieces copies it.
    const length = latest?.length ?? this.#length;
    return length > 0 && piece.length >= length && piece.startsWith(latest ?? this.text);
  }

  add(piece: string): void {
    if (!piece) return;
    if (this.isRepeatedBy(piece)) this.#held.push(piece);
    else this.#append(this.#held.length ? this.#held.splice(0).join("") + piece : piece);
  }

  end(): void {
    const latest = this.#held.at(-1);
    if (!latest) return;
    const joined = this.#held.splice(0).join("");
    this.#append(parseJson(this.text + joined) === undefined ? latest.slice(this.text.length) : joined);
  }

  /** What `text` has gained since the last time. */
  take(): string {
    const gained = this.#untaken;
    this.#untaken = "";
    return gained;
  }

  #append(piece: string): void {
    this.#length += piece.length;
    this.#untaken += piece;
    if (this.#unjoined.push(piece) >= MOST_UNJOINED) this.#join();
  }

  #join(): void {
    const gained = this.#unjoined.splice(0).join("");
    this.#joined += gained;
    this.#unscanned += gained;
  }
}

interface Fragment {
  index: number | undefined;
  /** Empty where the server gave none, and so is `name`. */
  id: string;
  name: string;
  piece: string;
}

interface Call extends Omit<Fragment, "piece"> {
  args: CallArguments;
  /** The name came again after the arguments were whole: either noise, or the start of a second call. */
  wasNamedAgain?: boolean;
  block?: number;
  signature?: string;
}

function normalize({ index, id, function: call }: CallFragment): Fragment {
  return {
    index: index ?? undefined,
    id: id && id !== "null" ? id : "",
    name: call?.name ?? "",
    piece: call?.arguments ?? "",
  };
}

/** Tells apart two calls that have neither an index nor an id of their own. */
function startsAnother(call: Call, { name, piece }: Fragment): boolean {
  if (name && call.name && name !== call.name) return true;
  if (!name && !call.wasNamedAgain) return false;
  return piece.trimStart().startsWith("{") && !call.args.isRepeatedBy(piece) && call.args.isClosed;
}

/** Puts tool calls together from fragments, whose indexes and ids may be missing, repeated or shared. */
export class CallAssembler {
  readonly #calls: Call[] = [];
  /** Calls that have no block yet. They get one in order, since calls run in the order of their blocks. */
  readonly #waiting: Call[] = [];

  constructor(private readonly blocks: BlockWriter) {}

  feed(wire: CallFragment): void {
    const fragment = normalize(wire);
    const call = this.#find(fragment) ?? this.#start(fragment);
    call.name ||= fragment.name;
    call.signature ??= wire.extra_content?.google.thought_signature;
    if (fragment.name && call.args.isClosed) call.wasNamedAgain = true;
    call.args.add(fragment.piece);
    this.#write(call);
    for (let next = this.#waiting[0]; next?.name && !this.#originalOf(next); next = this.#waiting[0]) {
      this.#waiting.shift();
      this.#open(next);
    }
  }

  end(): void {
    for (const call of this.#calls) call.args.end();
    for (const call of this.#waiting) {
      const original = this.#originalOf(call);
      if (original) {
        original.args.add(call.args.text.slice(original.args.text.length));
        original.args.end();
      } else if (call.name || call.args.text) this.#open(call);
    }
    for (const call of this.#calls) this.#write(call);
  }

  get hasAny(): boolean {
    return this.#calls.length > 0;
  }

  /** Gemini's thought signatures: one for each call, in the order of their blocks. */
  get signatures(): string[] {
    return this.#calls.filter(({ block }) => block !== undefined).map(({ signature }) => signature ?? "");
  }

  #find(fragment: Fragment): Call | undefined {
    const { index, id } = fragment;
    const call = this.#calls.findLast(
      (call) => (index === undefined || call.index === index) && (!id || call.id === id),
    );
    return call && !startsAnother(call, fragment) ? call : undefined;
  }

  #start({ index, id, name }: Fragment): Call {
    const before = this.#calls.findLast((call) => call.index === index);
    const call = { index, id, name: name || (!id && before?.name) || "", args: new CallArguments() };
    this.#calls.push(call);
    this.#waiting.push(call);
    return call;
  }

  /**
   * The earlier call that this one duplicates under another index, judged by the arguments so far. A repeat after a
   * different call is intended, as in test, fix, test.
   */
  #originalOf({ id, name, args: { text } }: Call): Call | undefined {
    if (!id) return undefined;
    const other = this.#calls.findLast(({ block }) => block !== undefined);
    if (other?.id !== id || other.name !== name) return undefined;
    return other.args.text.startsWith(text) || text.startsWith(other.args.text) ? other : undefined;
  }

  /** A call that is given no id here gets a new one from the agent. */
  #open(call: Call): void {
    const isIdTaken = this.#calls.some(({ id, block }) => block !== undefined && id === call.id);
    call.block = this.blocks.openCall(call.name, call.id && !isIdTaken ? call.id : undefined);
    this.#write(call);
  }

  #write({ block, args }: Call): void {
    if (block !== undefined) this.blocks.addArguments(block, args.take());
  }
}
