import type { Tally } from "@coppice/protocol";
import type { ExperimentEnd, ExperimentPlan } from "@coppice/session";
import { tallyOf } from "./results/grid.ts";
import { replyBefore } from "./results/view.ts";
import type { Slot } from "./trials/slots.ts";
import type { Trials } from "./trials/trials.ts";

type Ending = Pick<ExperimentEnd, "cause" | "reason">;

class Ungraded extends Error {}

function mostlyPasses({ passed, total }: Tally): boolean {
  return 2 * passed > total;
}

/**
 * Halves the range between a point from which the run mostly passes and one from which it mostly fails. The cases are
 * the points, in order, and the last is the run as it ended. After a restart it takes the same way, since the trials
 * that have a result are not run again.
 */
export async function bisect(
  plan: ExperimentPlan,
  trials: Trials,
  runAll: (slots: Slot[]) => Promise<void>,
): Promise<Ending> {
  const { cases, repeats = 1 } = plan;
  const sample = async (point: number, count: number): Promise<Tally> => {
    const slots = Array.from({ length: count }, (_, index) => trials.slotAt(point, 0, index + 1));
    await runAll(slots);
    const results = slots.flatMap((slot) => trials.resultOf(slot) ?? []);
    const tally = tallyOf(results);
    if (results.length === count && tally.total) return tally;
    const why = results.flatMap(({ grades }) => grades).find(({ isError }) => isError)?.reason ?? "";
    throw new Ungraded(
      `No cause was found, since the trials of “${cases[point]?.id}” could not be graded. ${why}`.trim(),
    );
  };
  const tryFrom = async (point: number): Promise<Tally> => {
    const tally = await sample(point, repeats);
    return 2 * tally.passed === tally.total ? sample(point, repeats + 1) : tally;
  };

  try {
    let [good, bad] = [0, cases.length - 1];
    let after = await sample(bad, 1);
    if (mostlyPasses(after)) return { cause: null, reason: "The run passes these graders, so no step spoiled it." };
    let before = await tryFrom(good);
    if (!mostlyPasses(before))
      return {
        cause: null,
        reason: "The run mostly fails from its very start, so look at the prompt, the tools or the model.",
      };
    while (bad - good > 1) {
      const middle = (good + bad) >> 1;
      const tally = await tryFrom(middle);
      if (mostlyPasses(tally)) [good, before] = [middle, tally];
      else [bad, after] = [middle, tally];
    }
    const [entryId, earlier] = [bad, good].map((point) => cases[point] && replyBefore(plan, cases[point]));
    if (entryId && entryId !== earlier) return { cause: { entryId, before, after } };
    return {
      cause: null,
      reason: "The run mostly passes when it goes on from its last step, so it only ended too soon.",
    };
  } catch (error) {
    if (error instanceof Ungraded) return { cause: null, reason: error.message };
    throw error;
  }
}
