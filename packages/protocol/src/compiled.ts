import * as z from "zod";

/** A schema for a hot path. Compiled, it is several times as quick; that is done at first use, to spare the start. */
export function compiled<Schema extends z.ZodType>(schema: Schema): () => Schema {
  let quick: Schema | undefined;
  return () => {
    quick ??= z.compile(schema);
    return quick;
  };
}
