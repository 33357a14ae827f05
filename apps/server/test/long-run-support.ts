import type { RunStreamEvent } from "@coppice/protocol";
import { calling, type Product, type SentBody } from "@coppice/testing";
import { beforeEach } from "vitest";

export const PLAN = { goal: "Find the figure", steps: [{ title: "Work it out", purpose: "To be exact" }] };
export const planning = calling({ name: "submit_plan", args: PLAN });
export const passing = calling({ name: "submit_verdict", args: { passed: true, missing: "" } });
export const rejecting = (missing: string) => calling({ name: "submit_verdict", args: { passed: false, missing } });

export const isSummary = (body: SentBody) => String(body.messages[0]?.content).startsWith("You summarise");
export const sent = (body: SentBody | undefined) => JSON.stringify(body?.messages);

export const ofType = <Type extends RunStreamEvent["type"]>(events: RunStreamEvent[], type: Type) =>
  events.filter((event): event is Extract<RunStreamEvent, { type: Type }> => event.type === type);

export function forgetRequestsBetweenTests({ model }: Product) {
  beforeEach(() => {
    model.requests.length = 0;
    model.answer = () => undefined;
  });
}

/** A step that says when its request has come, and answers when it is told to. */
export function held(step: (reply: Parameters<typeof planning>[0]) => void) {
  let arrive = (_release: () => void) => {};
  const arrived = new Promise<() => void>((resolve) => {
    arrive = resolve;
  });
  return { arrived, step: (reply: Parameters<typeof planning>[0]) => arrive(() => step(reply)) };
}
