import { type Kept, writing } from "@coppice/protocol";
import pLimit from "p-limit";
import { KeptValue } from "../kept-value.ts";

/** A value kept in a JSON file that only this process writes. `value` is what the file held at start-up. */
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
