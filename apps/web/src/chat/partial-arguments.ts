import { parse } from "partial-json";
import { useMemo } from "react";
import * as z from "zod";

const Arguments = z.record(z.string(), z.unknown());

/** For display alone. Only the start is read, so a token costs the same however long the arguments have grown. */
export function usePartialArguments(json: string | undefined, maxLength: number): Record<string, unknown> | undefined {
  const head = json?.slice(0, maxLength);
  return useMemo(() => {
    if (head === undefined) return undefined;
    try {
      return Arguments.parse(parse(head));
    } catch {
      return {};
    }
  }, [head]);
}
