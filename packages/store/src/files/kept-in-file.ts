import { type Kept, writing } from "@coppice/protocol";
import pLimit from "p-limit";
import { KeptValue } from "../kept-value.ts";

/** In a JSON file that only this process writes, and that held `value` when it started. */
export function keptInFile<Value>(path: string, value: Value): Kept<Value> {
  const oneAtATime = pLimit(1);
  const kept: KeptValue<Value> = new KeptValue(value, (change) =>
    oneAtATime(async () => {
      const next = change();
      const { default: writeAtomically } = await import("write-file-atomic");
      await writing(path, () => writeAtomically(path, `${JSON.stringify(next, null, 2)}\n`, { mode: 0o600 }));
      kept.take(next);
    }),
  );
  return kept;
}
