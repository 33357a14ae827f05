import * as z from "zod";
import type { RequestTool } from "./parsed-request.ts";

/** Other agents send kinds of block and item that Coppice never does. Each is shown as its JSON. */
export const Other = z
  .looseObject({ type: z.string().optional() })
  .transform((value) => ({ type: "other" as const, label: value.type, text: JSON.stringify(value) }));

const Tool = z.looseObject({
  type: z.string().optional(),
  name: z.string().optional(),
  description: z.string().nullish(),
  tools: z.array(z.unknown()).optional(),
});

/** Tools in any protocol's form: flat, wrapped, built into the provider, or grouped in a namespace. */
function toolsOf(list: readonly unknown[] | null | undefined): RequestTool[] {
  return (list ?? []).flatMap((each) => {
    const outer = Tool.safeParse(each).data;
    if (!outer || outer.tools) return toolsOf(outer?.tools);
    const tool = Tool.safeParse(outer.function ?? outer.custom).data ?? outer;
    const parameters = tool.parameters ?? tool.input_schema ?? tool.format ?? {};
    return [{ name: tool.name ?? outer.type ?? "", description: tool.description ?? "", parameters }];
  });
}

export const Tools = z.array(z.unknown()).nullish().transform(toolsOf);
