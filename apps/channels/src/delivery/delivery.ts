import { basename } from "node:path/posix";
import { setTimeout as sleep } from "node:timers/promises";
import { type AgentEvent, type EventOf, messageOf, type Streaming } from "@coppice/protocol";
import type { Progress } from "../memory.ts";
import type { Call, Outbox } from "./outbox.ts";
import { Screen } from "./screen.ts";
import { noteOf, Transcript } from "./transcript.ts";

/** How often the run is checked for more to show, while the chat is up to date. */
const GATHER_MS = 250;
const MOST_FILES = 10;

interface DeliverySource {
  events: AsyncIterable<AgentEvent>;
  fetchArtifact(artifact: EventOf<"artifact">): Promise<Uint8Array>;
  /** How far an earlier delivery of this run has come. */
  earlier?: Progress;
  /** Without `progress`, it is done. */
  remember?(progress?: Progress): Promise<void>;
}

/** Sends a note from Coppice itself, not from the model. */
export function say(outbox: Outbox, text: string): Promise<void> {
  const screen = new Screen([noteOf(text, outbox.shared.platform.limit)]);
  return outbox.drain(() => screen.nextCall());
}

/** Brings one run to one chat. Events are read as they come, however slow the platform is. */
export class Delivery {
  readonly transcript: Transcript;
  #seq = 0;

  constructor(
    private readonly outbox: Outbox,
    private readonly source: DeliverySource,
    private readonly streaming: Streaming,
  ) {
    this.transcript = new Transcript(streaming, outbox.shared.platform.limit);
    void this.#readEvents();
  }

  /** Resolves when the chat shows all of the run, or the rest is left to another server. */
  async show(): Promise<void> {
    const { transcript, outbox } = this;
    const { earlier, remember } = this.source;
    const { chat, shared } = outbox;
    while (this.#seq < (earlier?.seq ?? 0) && !transcript.isOver) await this.#gather();
    const screen = new Screen(transcript.parts, chat.showsDrafts && this.streaming === "preview", earlier?.messageIds);
    let known = String(screen.messageIds.flat());
    const noteMessages = async (): Promise<void> => {
      const { messageIds } = screen;
      if (String(messageIds.flat()) !== known) await remember?.({ chatId: chat.id, seq: this.#seq, messageIds });
      known = String(messageIds.flat());
    };
    for (let wasOver = false; !wasOver; ) {
      if (!transcript.isOver) await this.#gather();
      wasOver = transcript.isOver;
      await outbox.drain(() => (shared.isLeaving ? undefined : screen.nextCall()), noteMessages);
      if (shared.isLeaving) return;
    }
    if (screen.hasGaps) await say(outbox, "Some of this could not be sent. All of it is on Coppice's page.");
    await this.#sendArtifacts();
    await remember?.();
  }

  async #readEvents(): Promise<void> {
    try {
      for await (const event of this.source.events) {
        this.transcript.take(event);
        this.#seq = event.seq;
      }
    } catch (error) {
      this.transcript.note(`✕ The rest of this answer could not be read. ${messageOf(error)}`);
    }
    this.transcript.end();
  }

  async #gather(): Promise<void> {
    const { approvals, questions } = this.transcript;
    if (!approvals.size && !questions.size) this.outbox.showTyping();
    await sleep(Math.min(GATHER_MS, this.outbox.chat.intervalMs));
  }

  async #sendArtifacts(): Promise<void> {
    const { outbox } = this;
    const leftOut: string[] = [];
    for (const [index, artifact] of [...this.transcript.artifacts.values()].entries()) {
      const mayGo = index < MOST_FILES && artifact.size <= outbox.shared.platform.mostFileBytes;
      if (!mayGo || !(await this.#sendArtifact(artifact))) leftOut.push(artifact.name);
    }
    if (leftOut.length)
      await say(outbox, `These files could not be sent, and are on Coppice's page: ${leftOut.join(", ")}`);
  }

  async #sendArtifact(artifact: EventOf<"artifact">): Promise<boolean> {
    const bytes = await this.source.fetchArtifact(artifact).catch(() => undefined);
    if (!bytes) return false;
    let isSent: boolean | undefined;
    const call: Call = {
      async make(chat) {
        await chat.sendFile(basename(artifact.name), bytes);
        isSent = true;
      },
      giveUp() {
        isSent = false;
      },
    };
    await this.outbox.drain(() => (isSent === undefined ? call : undefined));
    return isSent === true;
  }
}
