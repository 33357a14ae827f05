import * as z from "zod";

const Value = z.union([z.string(), z.number(), z.boolean()], "must be a text").transform(String);
const Values = z.record(z.string(), Value).default({});

/** An entry of `mcpServers`. Keys that only other hosts know are ignored, so that an entry can be pasted as it is. */
export const McpSettings = z
  .object({
    type: z.string().optional().describe("`sse` for the older transport."),
    disabled: z.boolean().default(false).describe("Keeps the entry without starting it."),
    command: z.string().trim().min(1).optional().describe("A program that speaks over stdio."),
    args: z.array(Value).default([]),
    env: Values.describe("Its environment, beside `HOME`, `LOGNAME`, `PATH`, `SHELL`, `TERM` and `USER`."),
    cwd: z.string().optional().describe("Default: the home."),
    url: z
      .string()
      .optional()
      .describe("A server that speaks Streamable HTTP. `serverUrl` and `httpUrl` mean the same."),
    serverUrl: z.string().optional(),
    httpUrl: z.string().optional(),
    headers: Values,
  })
  .transform(({ url, serverUrl, httpUrl, ...rest }) => ({ ...rest, url: url ?? serverUrl ?? httpUrl }))
  .refine(({ command, url }) => !command !== !url, 'needs either a "command" or a "url"');
export type McpSettings = z.infer<typeof McpSettings>;

const VARIABLE = /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g;

/** Fills in each `${NAME}`, `${env:NAME}` and `${NAME:-default}`. */
export function fillVariables(
  settings: McpSettings,
  variables: Readonly<Record<string, string | undefined>>,
): { settings: McpSettings; missing: string[] } {
  const missing = new Set<string>();
  const fill = (text: string): string =>
    text.replace(VARIABLE, (_, name: string, fallback?: string) => {
      const value = variables[name] ?? fallback;
      if (value === undefined) missing.add(name);
      return value ?? "";
    });
  const filled = JSON.parse(JSON.stringify(settings), (_, part) => (typeof part === "string" ? fill(part) : part));
  return { settings: filled, missing: [...missing] };
}

const SECRET_NAME = /key|token|secret|pass|auth|credential|cookie|hook/i;
/** A path, an address without a login or query, a media type, or a single word. */
const ORDINARY_VALUE = /^(~?\/.*|https?:\/\/[^@?]*|(application|text)\/.*|[a-z]+)$/;

/** The values to keep out of all output. Hiding an ordinary one would spoil every file that mentions it. */
export function secretsOf({ env, headers, args, url = "" }: McpSettings): string[] {
  const query = new URLSearchParams(url.split("?")[1]);
  const flags = args.map((arg, index): [string, string] => {
    const [, name = args[index - 1] ?? "", value = arg] = /^(-[\w-]+)=(.*)$/.exec(arg) ?? [];
    return [name, value];
  });
  const secretFlags = flags.filter(([name, value]) => /^-/.test(name) && SECRET_NAME.test(name) && !/^-/.test(value));
  return [...Object.entries(env), ...Object.entries(headers), ...query, ...secretFlags]
    .filter(([name, value]) => SECRET_NAME.test(name) || !ORDINARY_VALUE.test(value))
    .flatMap(([, value]) => [value, value.replace(/^(Bearer|Basic|Token) +/i, "")]);
}
