import { CoppiceError, DatabaseName, DatabaseUrl, parseJson } from "@coppice/protocol";
import * as z from "zod";

const Entry = z
  .strictObject({
    url: DatabaseUrl.optional(),
    urlEnv: z
      .string()
      .regex(/^[A-Za-z_]\w*$/, "must be the name of a variable, with no value")
      .optional()
      .describe("The variable that holds the URL, in place of `url`."),
  })
  .refine(({ url, urlEnv }) => Boolean(url) !== Boolean(urlEnv), "must have either url or urlEnv");

/** `databases` in `coppice.json`. The file of those that were added on the page has the same form. */
export const DatabaseSettings = z.record(DatabaseName, Entry).default({});
export type DatabaseSettings = z.infer<typeof DatabaseSettings>;

export function parseAddedDatabases(path: string, text: string): DatabaseSettings {
  const { data } = DatabaseSettings.safeParse(text.trim() ? (parseJson(text) ?? null) : {});
  if (data) return data;
  throw new CoppiceError("invalid_request", `${path} is damaged. Mend it, or delete it and add the databases again.`);
}
