import { counted, NO_USAGE } from "@coppice/protocol";
import { type Run, RunFailure } from "./run.ts";

function limit(code: string, what: string, setting: string): RunFailure {
  return new RunFailure(
    code,
    `The run reached its limit of ${what} with no final answer. Continue it, or raise ${setting}.`,
  );
}

/** What its sub-agents use counts too. */
function spendingLimit({ maxRunTokens, maxCost, spent, model, unpricedModel, outerLimit }: Run): Error | undefined {
  if (maxRunTokens !== undefined && spent.input + spent.output >= maxRunTokens) {
    return limit("max_run_tokens", `${maxRunTokens.toLocaleString("en")} tokens`, "maxRunTokens");
  }
  if (maxCost === undefined) return outerLimit?.();
  if (spent.cost === undefined) {
    return new RunFailure(
      "max_cost",
      `What ${unpricedModel ?? model.name} costs is unknown, so maxCost cannot be kept. Set its price, or remove that limit.`,
    );
  }
  return spent.cost >= maxCost ? limit("max_cost", `$${maxCost}`, "maxCost") : undefined;
}

/** A run that begins with a call, as when a sub-agent is tried again, has no cost yet, known or unknown. */
export function limitOfSubagents(run: Run): Error | undefined {
  return spendingLimit(run.pendingCalls?.length && run.spent === NO_USAGE ? { ...run, maxCost: undefined } : run);
}

/** Checked before each turn, so a run may pass its limit on tokens or cost by one turn's worth. */
export function reachedLimit(run: Run, turnsTaken: number): Error | undefined {
  if (turnsTaken >= run.maxTurns) return limit("max_turns", counted(run.maxTurns, "turn"), "maxTurns");
  // Before its first turn, a run does not know yet whether its model has a price.
  return spendingLimit(turnsTaken ? run : { ...run, maxCost: undefined });
}
