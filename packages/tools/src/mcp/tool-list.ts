import { describeProblems } from "@coppice/protocol";
import type { Client, Transport } from "@modelcontextprotocol/client";
import * as z from "zod";

const MOST_PAGES = 100;

const text = z.string().optional().catch(undefined);
const ObjectType = z.union(
  [z.literal("object"), z.array(z.string()).refine((types) => types.includes("object"))],
  'must be "object"',
);

/** Only what Coppice uses of a tool, so that a fault in the rest does no harm. */
const ListedTool = z.object({
  name: z.string("is missing").min(1, "is empty"),
  title: text,
  description: text,
  inputSchema: z
    .looseObject({
      type: ObjectType.optional(),
      properties: z.record(z.string(), z.unknown()).nullish(),
      required: z.array(z.string()).nullish(),
    })
    .nullish()
    .transform((schema) => {
      const { $schema: _, properties, required, ...rest } = schema ?? {};
      return { ...rest, type: "object" as const, properties: properties ?? {}, ...(required && { required }) };
    }),
  annotations: z.object({ readOnlyHint: z.boolean() }).optional().catch(undefined),
  execution: z.object({ taskSupport: text }).optional().catch(undefined),
});
export type ListedTool = z.infer<typeof ListedTool>;

const Named = z.object({ name: z.string().min(1) });
const Page = z.object({ unchecked: z.array(z.unknown()), nextCursor: z.string().nullish() });

export interface Listing {
  tools: ListedTool[];
  /** Why each tool that was left out is unusable. */
  warnings: string[];
}

/**
 * The SDK rejects a whole list for one bad tool. So the tools are moved to another key to bypass it, and checked here.
 */
export function passToolsUnchecked(transport: Transport): void {
  const deliver = transport.onmessage;
  transport.onmessage = (message, extra) => {
    if (!("result" in message) || !Array.isArray(message.result.tools)) return deliver?.(message, extra);
    deliver?.({ ...message, result: { ...message.result, tools: [], unchecked: message.result.tools } }, extra);
  };
}

async function readPages(client: Client): Promise<unknown[]> {
  const items: unknown[] = [];
  let cursor: string | undefined;
  for (let count = 0; count < MOST_PAGES; count++) {
    const page = await client.request({ method: "tools/list", params: { cursor } }, Page);
    items.push(...page.unchecked);
    if (!page.nextCursor) return items;
    cursor = page.nextCursor;
  }
  throw new Error(`Its list of tools did not end after ${MOST_PAGES} pages.`);
}

export async function listTools(client: Client): Promise<Listing> {
  const listing: Listing = { tools: [], warnings: [] };
  const items = client.getServerCapabilities()?.tools ? await readPages(client) : [];
  for (const [index, item] of items.entries()) {
    const { data: tool, error } = ListedTool.safeParse(item);
    if (error) {
      const name = Named.safeParse(item).data?.name.slice(0, 100) ?? `number ${index + 1}`;
      listing.warnings.push(`The tool ${name} is left out. ${describeProblems(error)}.`);
    } else if (tool.execution?.taskSupport !== "required") listing.tools.push(tool);
  }
  return listing;
}
