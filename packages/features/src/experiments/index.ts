// A separate entry point, so that it loads only when experiments are first used.
import type { CheckpointStore } from "@coppice/machine";
import { type ExperimentParts, Experiments } from "./experiments.ts";
import { KeptCases } from "./kept-cases.ts";
import { TrialFiles } from "./trials/trial-files.ts";
import { TrialRuns } from "./trials/trial-runs.ts";

export interface Experimenting {
  experiments: Experiments;
  keptCases: KeptCases;
  trials: TrialRuns;
  suiteOf(id: string): Promise<string>;
}

export function createExperimenting(parts: ExperimentParts, states: CheckpointStore): Experimenting {
  const copies = new TrialFiles(parts.machine, states);
  const experiments = new Experiments(parts, copies);
  return {
    experiments,
    suiteOf: async (id) =>
      new (await import("./suite-file.ts")).SuiteFile(parts, states, await experiments.plan(id)).write(),
    keptCases: new KeptCases(parts.store, parts.sessions),
    trials: new TrialRuns(parts, copies),
  };
}
