import { isAbsolute, resolve } from "node:path";
import { DEFAULT_LIMITS, expandHome } from "@coppice/machine";
import { ProviderSettings } from "@coppice/models/providers";
import {
  AllowRule,
  ChannelsSettings,
  CoppiceError,
  describeProblems,
  LOCAL_MACHINE,
  MachineName,
  MachineSettings,
  messageOf,
  PLAIN_WORDS,
  SharedWithUsers,
  UserLimits,
} from "@coppice/protocol";
import { DatabaseSettings, McpSettings } from "@coppice/tools";
import * as z from "zod";

const HostPath = z
  .string()
  .transform(expandHome)
  .refine(isAbsolute, "must be an absolute path, or start with ~/")
  .transform((path) => resolve(path))
  .refine((path) => path !== "/", "must not be the whole file system. Name the folders that commands need");

const Mount = z.preprocess(
  (mount) => (typeof mount === "string" ? { path: mount } : mount),
  z.strictObject({ path: HostPath, writable: z.boolean().optional() }),
);

const Amount = z.int("must be a whole number above 0").positive("must be a whole number above 0");

/** `sandbox` in `coppice.json`: what every sandbox is given beyond the workspace. */
const SandboxSettings = z
  .strictObject({
    mounts: z
      .array(Mount)
      .default([])
      .describe("Paths that commands can read, each at its own full path. One that does not exist is left out."),
    env: z
      .array(z.string().regex(/^[A-Za-z_]\w*$/, "must be the name of a variable, with no value"))
      .default([])
      .describe("Variables that commands get from the server or `.env`. The model can read their values."),
    network: z.boolean().default(false).describe("Every command has every host, and none asks."),
    limits: z
      .strictObject({
        memoryMB: Amount.default(DEFAULT_LIMITS.memoryMB).describe(
          "Past it, the command that uses the most is ended. Default: three quarters of the machine's memory.",
        ),
        processes: Amount.default(DEFAULT_LIMITS.processes).describe(
          "Past it, the command that has the most is ended. Threads do not count.",
        ),
        tmpMB: Amount.default(DEFAULT_LIMITS.tmpMB).describe(
          "In `/tmp` and `/dev/shm`. If they grow past it, all that runs is ended, and the files stay.",
        ),
      })
      .prefault({}),
  })
  .prefault({});

const Domain = z.string().regex(z.regexes.domain, "must be a whole domain, such as example.com, with no @ or *");

/** `signIn` in `coppice.json`: who may sign in by OpenID Connect. */
const SignInSettings = z
  .strictObject({
    emails: z.array(z.email("must be an email address").toLowerCase()).default([]),
    domains: z.array(Domain.toLowerCase()).default([]).describe("Each matches exactly, in any case."),
    limits: UserLimits.optional().describe("What each user gets at their first sign-in."),
  })
  .prefault({});

/** The home's `coppice.json`. */
export const SettingsFile = z.strictObject({
  $schema: z.string().optional().describe("Any text. It is for editors."),
  allow: z.array(AllowRule).default([]).describe("Calls that need not ask."),
  channels: ChannelsSettings.default({}).describe("Whom the chat bots obey, and how they answer."),
  databases: DatabaseSettings.describe("PostgreSQL and MySQL servers that the agent can read."),
  machines: z
    .record(
      MachineName.refine((name) => name !== LOCAL_MACHINE, "is the name of the server's own machine"),
      MachineSettings,
    )
    .default({})
    .describe("Other machines, over SSH or in Daytona."),
  mcpServers: z
    .record(z.string().min(1), McpSettings)
    .default({})
    .describe("MCP servers. Other keys are ignored, so an entry from another host can be pasted."),
  providers: ProviderSettings.describe(
    "Model servers. An entry with only `models` describes the provider of that name, and any other replaces it.",
  ),
  sandbox: SandboxSettings.describe("What commands get beyond the workspace, and the limits of a whole sandbox."),
  sharedWithUsers: SharedWithUsers.describe("What users get of the administrator's own."),
  signIn: SignInSettings.describe("Who may sign in by OpenID Connect."),
});
export type SettingsFile = z.infer<typeof SettingsFile>;

/** Comments and trailing commas are allowed, as in the settings files of editors. Values never appear in an error. */
export async function parseSettingsFile(path: string, text: string): Promise<SettingsFile> {
  let value: unknown = {};
  try {
    if (text.trim()) value = (await import("json5")).default.parse(text);
  } catch (error) {
    throw new CoppiceError("invalid_request", `${path} is not valid JSON: ${messageOf(error).replace("JSON5: ", "")}.`);
  }
  const { data, error } = SettingsFile.safeParse(value, PLAIN_WORDS);
  if (error) throw new CoppiceError("invalid_request", `${path}: ${describeProblems(error)}`);
  return data;
}
