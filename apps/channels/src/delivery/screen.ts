import { isDeepStrictEqual } from "node:util";
import type { Progress } from "../memory.ts";
import type { Outgoing } from "../platform.ts";
import type { Call } from "./outbox.ts";

/** Something that a run shows in the chat, as messages that stand together. */
export interface Part {
  /** What should stand there now, given how many of its messages have been sent. */
  wanted(sent: number): Outgoing[];
  /** Its last message will change again, so an edit to that one can wait. */
  readonly isGrowing: boolean;
}

const WITHDRAWN: Outgoing = { markdown: "_Withdrawn._" };

interface Shown {
  /** Absent if the message could not be sent, or is no longer there. */
  id?: string;
  /** Absent if the chat may show something else than what was last asked for. */
  message?: Outgoing;
  /**
   * An edit has failed. This message and those after it are deleted and sent again, so no text is doubled or out of
   * order.
   */
  isStuck?: boolean;
}

function sending(shown: Shown[], index: number, message: Outgoing): Call {
  return {
    async make(chat) {
      shown[index] = { id: await chat.send(message), message };
    },
    giveUp() {
      shown[index] = { message };
    },
  };
}

function editing(shown: Shown, id: string, message: Outgoing): Call {
  return {
    isEdit: true,
    async make(chat) {
      // An edit whose answer is lost may have been made all the same.
      shown.message = undefined;
      await chat.edit(id, message);
      shown.message = message;
    },
    giveUp(isGone) {
      shown.isStuck = true;
      if (isGone) shown.id = undefined;
    },
  };
}

function removing(shown: Shown[], { id, isStuck }: Shown): Call {
  return {
    async make(chat) {
      if (id !== undefined && shown.at(-1)?.message === WITHDRAWN) await chat.edit(id, WITHDRAWN);
      else if (id !== undefined) await chat.remove(id);
      shown.pop();
    },
    // What cannot be deleted is overwritten.
    giveUp(isGone) {
      if (shown.pop()?.message !== WITHDRAWN && !isGone) shown.push({ id, isStuck, message: WITHDRAWN });
    },
  };
}

/** Tracks the messages that a chat shows for each part, and gives the next send, edit or delete that updates them. */
export class Screen {
  readonly #shown = new Map<Part, Shown[]>();

  constructor(
    private readonly parts: readonly Part[],
    private readonly marksDrafts = false,
    /** Of an earlier screen for the same parts. Those messages are edited instead of being sent again. */
    messageIds: Progress["messageIds"] = [],
  ) {
    for (const [index, part] of parts.entries())
      this.#shown.set(part, messageIds[index]?.flatMap((id) => (id === null ? [] : { id })) ?? []);
  }

  get messageIds(): Progress["messageIds"] {
    return this.parts.map((part) => this.#shown.get(part)?.map(({ id }) => id ?? null) ?? []);
  }

  /** Some of its messages could not be sent. */
  get hasGaps(): boolean {
    return [...this.#shown.values()].flat().some(({ id }) => id === undefined);
  }

  /** In the order of the parts, but edits that can wait come last, the newest first. */
  nextCall(): Call | undefined {
    const calls = this.parts.flatMap((part) => this.#callFor(part) ?? []);
    return calls.find(({ canWait }) => !canWait) ?? calls.at(-1);
  }

  #wanted(part: Part, sent: number): Outgoing[] {
    const wanted = part.wanted(sent);
    const last = wanted.at(-1);
    const isDraft = this.marksDrafts && part.isGrowing && last && !last.isQuiet;
    return isDraft ? wanted.with(-1, { ...last, isDraft: true }) : wanted;
  }

  #callFor(part: Part): Call | undefined {
    const shown = this.#shown.get(part) ?? [];
    this.#shown.set(part, shown);
    const wanted = this.#wanted(part, shown.length);
    const index = wanted.findIndex((message, index) => !isDeepStrictEqual(message, shown[index]?.message));
    const [message, standing, last] = [wanted[index], shown[index], shown.at(-1)];
    if (last && shown.some(({ isStuck }) => isStuck)) return removing(shown, last);
    if (!message) return last && shown.length > wanted.length ? removing(shown, last) : undefined;
    if (standing?.id === undefined) return sending(shown, index, message);
    return { ...editing(standing, standing.id, message), canWait: part.isGrowing && index === wanted.length - 1 };
  }
}
