import * as z from "zod";

export const DEFAULT_MAX_TURNS = 100;

export const ReasoningEffort = z.enum(["none", "low", "medium", "high"]);
export type ReasoningEffort = z.infer<typeof ReasoningEffort>;

const fields = {
  model: z.string().trim().min(1).max(200).describe("`provider:name`, a name for the default provider, or `demo`."),
  systemPrompt: z.string().describe("Replaces the built-in system prompt."),
  tools: z.array(z.string()).describe("The names of the tools to offer. Default: all."),
  toolsOff: z.array(z.string()).describe("The names of tools to leave out. Any that is added later is offered."),
  toolDescriptions: z.record(z.string(), z.string()).describe("Descriptions that replace the tools' own, by name."),
  temperature: z.number().min(0).max(2),
  maxTokens: z.int().positive().describe("The most tokens in one reply."),
  maxTurns: z.int().positive().describe(`The most turns in one run. Default: ${DEFAULT_MAX_TURNS}.`),
  maxRunTokens: z.int().positive().describe("The most tokens, in and out, that one run may use."),
  maxCost: z.number().positive().describe("The most that one run may cost, in US dollars."),
  reasoningEffort: ReasoningEffort,
  plan: z.boolean().describe("Make a plan before the work."),
  judge: z.boolean().describe("Have each answer checked, and sent back at most twice."),
};

/** The settings that were given for a run or before it on its path. One that is absent is the server's default. */
export const RunSettings = z.object(fields).partial();
export type RunSettings = z.infer<typeof RunSettings>;

type Resettable = { [Name in keyof typeof fields]: z.ZodOptional<z.ZodNullable<(typeof fields)[Name]>> };

/** Settings in a request: one that is left out stays as it was, and `null` returns to the server's default. */
export const SettingsChange = z.strictObject(
  Object.fromEntries(Object.entries(fields).map(([name, schema]) => [name, schema.nullish()])) as Resettable,
);
export type SettingsChange = z.infer<typeof SettingsChange>;

export function changeSettings(settings: RunSettings, change: SettingsChange): RunSettings {
  const given = Object.entries(change).filter(([, value]) => value !== undefined);
  // An explicit `tools` list resets the `toolsOff` that was inherited from the path.
  const toolsOff = change.tools === undefined ? (settings.toolsOff ?? null) : null;
  const merged = Object.entries({ ...settings, toolsOff, ...Object.fromEntries(given) });
  return RunSettings.parse(Object.fromEntries(merged.filter(([, value]) => value !== null)));
}

export function isToolOn({ tools, toolsOff }: Pick<SettingsChange, "tools" | "toolsOff">, name: string): boolean {
  return (tools?.includes(name) ?? true) && !toolsOff?.includes(name);
}

/**
 * A suffix for an inherited model whose provider is gone, or now points at another server. No run accepts such a name.
 */
export const DISCONNECTED = " (disconnected)";

/** Undefined for a model that is not disconnected. */
export function whyDisconnected(model: string | undefined): string | undefined {
  if (!model?.endsWith(DISCONNECTED)) return undefined;
  return `This conversation was held with ${model.slice(0, -DISCONNECTED.length)}, whose provider was removed or leads to another server. Choose another model to send it there, or connect that provider again.`;
}
