import { type Run, RunFailure } from "./run.ts";

function limit(code: string, what: string, setting: string): RunFailure {
  return new RunFailure(
    code,
    `The run reached its limit of ${what} with no final answer. Continue it, or raise ${setting}.`,
  );
}

/** What its sub-agents use counts too. */
export function spendingLimit({ maxRunTokens, maxCost, spent, model, outerLimit }: Run): Error | undefined {
  if (maxRunTokens !== undefined && spent.input + spent.output >= maxRunTokens) {
    return limit("max_run_tokens", `${maxRunTokens.toLocaleString("en")} tokens`, "maxRunTokens");
  }
  if (maxCost === undefined) return outerLimit?.();
  if (spent.cost === undefined) {
    return new RunFailure(
      "max_cost",
      `What ${model.name} costs is unknown, so maxCost cannot be kept. Set its price, or remove that limit.`,
    );
  }
  return spent.cost >= maxCost ? limit("max_cost", `$${maxCost}`, "maxCost") : undefined;
}

/** Checked before each turn, so a run may pass its limit on tokens or cost by one turn's worth. */
export function reachedLimit(run: Run, turnsTaken: number): Error | undefined {
  if (turnsTaken >= run.maxTurns)
    return limit("max_turns", `${run.maxTurns} turn${run.maxTurns === 1 ? "" : "s"}`, "maxTurns");
  // Before its first turn, a run does not know yet whether its model has a price.
  return spendingLimit(turnsTaken ? run : { ...run, maxCost: undefined });
}
