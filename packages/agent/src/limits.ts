import { type Run, RunFailure } from "./run.ts";

/** Checked before each turn, so a run may pass its limit on tokens or cost by one turn's worth. */
export function reachedLimit(
  { maxTurns, maxRunTokens, maxCost, spent, model }: Run,
  turnsTaken: number,
): RunFailure | undefined {
  const limit = (code: string, what: string, setting: string): RunFailure =>
    new RunFailure(
      code,
      `The run reached its limit of ${what} with no final answer. Continue it, or raise ${setting}.`,
    );
  if (turnsTaken >= maxTurns) return limit("max_turns", `${maxTurns} turns`, "maxTurns");
  if (maxRunTokens !== undefined && spent.input + spent.output >= maxRunTokens) {
    return limit("max_run_tokens", `${maxRunTokens.toLocaleString("en")} tokens`, "maxRunTokens");
  }
  if (maxCost === undefined || !turnsTaken) return undefined;
  if (spent.cost === undefined) {
    return new RunFailure(
      "max_cost",
      `What ${model.name} costs is unknown, so maxCost cannot be kept. Set its price, or remove that limit.`,
    );
  }
  return spent.cost >= maxCost ? limit("max_cost", `$${maxCost}`, "maxCost") : undefined;
}
