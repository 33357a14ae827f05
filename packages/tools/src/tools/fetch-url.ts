import { MASK } from "@coppice/protocol";
import * as z from "zod";
import type { SecretFinder } from "../files/masks.ts";
import { hostOf, problemWith } from "../web/urls.ts";
import { defineWorkspaceTool } from "../workspace-tool.ts";

/** A URL leaves the machine, so it must not carry a secret out, %-escaped or not. */
function refuseSecrets(url: string, secrets: SecretFinder): undefined {
  const unescaped = url.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
  if ([url, unescaped].some((text) => text.includes(MASK) || secrets.find(text).length > 0))
    throw new Error("The URL holds a secret, so it was not fetched.");
}

export const fetchUrl = defineWorkspaceTool({
  name: "fetch_url",
  description: "Read a web page as Markdown, or any other text by its URL.",
  schema: z.strictObject({
    url: z.string().superRefine((text, context) => {
      const problem = problemWith(text);
      if (problem) context.addIssue(problem);
    }),
  }),
  readOnly: true,
  effects: ({ url }) => ({ fetches: hostOf(new URL(url)) }),
  preview: async ({ url }, { secrets }) => refuseSecrets(url, secrets),
  async execute({ url }, context) {
    refuseSecrets(url, context.secrets);
    const [{ download }, { resultOf }] = await Promise.all([import("../web/download.ts"), import("../web/result.ts")]);
    return resultOf(await download(new URL(url), context), context.signal);
  },
});
