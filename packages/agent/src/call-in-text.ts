import { RunFailure, type Step } from "./run.ts";

const MOST_TRIES = 3;

const LIKELY_CAUSE =
  "Most likely its server does not read this model's tool calls. Start llama.cpp with --jinja, or vLLM with --enable-auto-tool-choice and the model's --tool-call-parser; or choose a model that is made for tools.";

/** Handles a reply that wrote a tool call as text: tells the user, and fails the run if the model keeps doing so. */
export async function* askAgainForCall(model: string, triesInRow: number): Step {
  if (triesInRow >= MOST_TRIES) {
    throw new RunFailure(
      "call_in_text",
      `${model} wrote a tool call as text ${triesInRow} times in a row, so it was not run. ${LIKELY_CAUSE}`,
    );
  }
  const cause = triesInRow === 1 ? ` ${LIKELY_CAUSE}` : "";
  yield { type: "notice", message: `The model wrote a tool call as text, and is asked for it again.${cause}` };
}
