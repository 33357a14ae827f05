import { randomUUID } from "node:crypto";
import { type EventOf, numbered, previewOf } from "@coppice/protocol";
import { paginate } from "../markdown/paginate.ts";
import { asText } from "../markdown/writing.ts";
import type { Button, MessageLimit, Outgoing } from "../platform.ts";
import type { Part } from "./screen.ts";

const LABEL_LENGTH = 40;

/** A question of the agent's, with a button for each option until it is answered. */
export class Question implements Part {
  readonly isGrowing = false;
  /** Null if it ended with none. */
  answer?: string | null;
  readonly #buttons: Button[];

  constructor(
    readonly event: EventOf<"question">,
    private readonly limit: MessageLimit,
  ) {
    const token = randomUUID();
    this.#buttons = numbered(event.options).map((line, index) => ({
      label: previewOf(line, LABEL_LENGTH).toWellFormed(),
      data: `${index}:${token}`,
    }));
  }

  /** The option that a press of one of its buttons means. */
  answerFor(data: string): string | undefined {
    return this.event.options?.[this.#buttons.findIndex((button) => button.data === data)];
  }

  wanted(sent: number): Outgoing[] {
    const { answer, event } = this;
    // It was answered on the page before its turn came.
    if (answer !== undefined && !sent) return [];
    const heading = `**${event.via ? "A sub-agent asks" : "Question"}:** ${asText(event.question)}`;
    const options = numbered(event.options).map(asText);
    const pages = paginate(`${[heading, ...options].join("\n")}\n\n${this.#lastLine()}`, this.limit);
    const hasButtons = answer === undefined && this.#buttons.length > 0;
    return pages.map((markdown, index) =>
      hasButtons && index === pages.length - 1 ? { markdown, buttons: this.#buttons } : { markdown },
    );
  }

  #lastLine(): string {
    if (this.answer === undefined)
      return this.#buttons.length ? "Pick one, or write your answer." : "Write your answer.";
    return this.answer === null ? "No longer waiting." : `✓ ${asText(previewOf(this.answer))}`;
  }
}
