import { randomUUID } from "node:crypto";
import {
  type ApprovalRequest,
  asCodeBlock,
  describeRule,
  type EventOf,
  questionTextOf,
  revealHidden,
} from "@coppice/protocol";
import { paginate } from "../markdown/paginate.ts";
import { asText } from "../markdown/writing.ts";
import type { MessageLimit, Outgoing } from "../platform.ts";
import type { Part } from "./screen.ts";

const MOST_MESSAGES = 3;
const LANGUAGES = { command: "sh", url: "", diff: "diff", arguments: "json" };
const CHOICES: { label: string; answer: ApprovalRequest }[] = [
  { label: "Allow", answer: { decision: "allow" } },
  { label: "Always", answer: { decision: "allow", remember: true } },
  { label: "Deny", answer: { decision: "deny" } },
];
const OUTCOMES = { allow: "✓ Allowed.", block: "✕ Denied.", expired: "No longer waiting." };

/** A call that waits for the user: what it would do, and buttons until it is decided. */
export class Approval implements Part {
  readonly isGrowing = false;
  outcome?: keyof typeof OUTCOMES;
  /** A run's and a call's ids together are too long for a button. */
  readonly #token = randomUUID();
  readonly #question: string[];
  readonly #advice: string;

  constructor(
    readonly event: EventOf<"tool_permission">,
    private readonly limit: MessageLimit,
  ) {
    const { toolName, reason, question, via } = event;
    const shown = question && questionTextOf(toolName, question);
    const heading = `**Allow ${asText(toolName)}${via ? " for a sub-agent" : ""}?** ${asText(revealHidden(reason))}`;
    // Arguments may run to megabytes. The start that is kept still overflows the messages, so the warning below is shown.
    const start = shown && asCodeBlock(shown.text.slice(0, (MOST_MESSAGES + 1) * limit.most), LANGUAGES[shown.kind]);
    const pages = paginate(start ? `${heading}\n${start}` : heading, limit);
    this.#question = pages.slice(0, MOST_MESSAGES);
    this.#advice = [
      pages.length > MOST_MESSAGES &&
        "**This is only its start.** Read the rest on Coppice's page before you allow it.",
      question &&
        `**${question.lasts ? "Allow" : "Always"}** covers ${asText(revealHidden(describeRule(question.rule)))}, in this session.`,
    ]
      .filter(Boolean)
      .join("\n");
  }

  /** What a press of one of its buttons means. */
  answerFor(data: string): ApprovalRequest | undefined {
    return CHOICES.find(({ label }) => data === `${label}:${this.#token}`)?.answer;
  }

  wanted(sent: number): Outgoing[] {
    // It was decided on the page before its turn came.
    if (this.outcome && !sent) return [];
    const last = `${this.#question.at(-1)}\n\n${this.outcome ? OUTCOMES[this.outcome] : this.#advice}`;
    const pages = [...this.#question.slice(0, -1), ...paginate(last, this.limit)];
    const choices = CHOICES.filter(({ answer }) => !(answer.remember && this.event.question?.lasts));
    const buttons = this.outcome ? undefined : choices.map(({ label }) => ({ label, data: `${label}:${this.#token}` }));
    return pages.map((markdown, index) =>
      buttons && index === pages.length - 1 ? { markdown, buttons } : { markdown },
    );
  }
}
