import * as z from "zod";

/** The name for the server's own machine. */
export const LOCAL_MACHINE = "local";

export const MachineName = z
  .string()
  .regex(/^[A-Za-z\d][\w-]{0,39}$/, "must be up to 40 letters, digits, _ and -, and start with a letter or digit");

const Path = z
  .string()
  .max(4096)
  .regex(/^(~$|~?\/)[^\0\r\n]*$/, "must be an absolute path, or start with ~/");

const node = Path.optional().describe("Node.js there, if it is not on the PATH that commands get.");

const sandbox = z
  .strictObject({
    mounts: z.array(z.union([Path, z.strictObject({ path: Path, writable: z.boolean().optional() })])).optional(),
    env: z.array(z.string().regex(/^[A-Za-z_]\w*$/, "must be the name of a variable, with no value")).optional(),
    network: z.boolean().optional(),
  })
  .optional()
  .describe("As the server's own `sandbox`, whose paths and variables mean nothing there. Its limits apply.");

export const SshSettings = z.strictObject({
  type: z.literal("ssh"),
  host: z
    .string()
    .regex(
      /^[\w:][\w.:-]{0,252}$/,
      "must be a host's name or address, or an alias in ~/.ssh/config, with no user@ before it",
    ),
  port: z.int().min(1).max(65_535).optional(),
  user: z
    .string()
    .regex(/^\w[\w.@-]{0,99}$/, "must be a user's name")
    .optional(),
  identityFile: Path.optional().describe("A private key on the server. Default: what ssh would use."),
  knownHostsFile: Path.optional().describe("On the server. Default: what ssh would use."),
  root: Path.optional().describe("Managed workspaces lie below this folder there. Default: ~/.local/share."),
  node,
  sandbox,
});
export type SshSettings = z.infer<typeof SshSettings>;

export const DaytonaSettings = z.strictObject({
  type: z.literal("daytona"),
  apiUrl: z
    .string()
    .max(2000)
    .regex(/^https?:\/\/[^\s/?#@]+(\/[^\s?#]*)?$/, "must be an http or https address, with no password or query")
    .optional()
    .describe("It is sent the server's DAYTONA_API_KEY. Default: https://app.daytona.io/api."),
  snapshot: z
    .string()
    .regex(/^\w[\w.:/@-]{0,199}$/, "must be the name or id of a snapshot in Daytona")
    .optional()
    .describe("What each sandbox is made from. It needs Node.js 20.19 or newer. Default: Daytona's own."),
  node,
  sandbox,
});
export type DaytonaSettings = z.infer<typeof DaytonaSettings>;

export const MachineSettings = z.discriminatedUnion("type", [SshSettings, DaytonaSettings]);
export type MachineSettings = z.infer<typeof MachineSettings>;

export const MachineState = z.enum(["starting", "ready", "idle", "unreachable"]);
export type MachineState = z.infer<typeof MachineState>;

export const MachineStatus = z.object({
  name: z.string(),
  state: MachineState.describe("`idle`: it is not connected or is stopped, and starts when it is needed."),
  problem: z.string().optional().describe("Why it is unreachable."),
  hasSandbox: z
    .boolean()
    .optional()
    .describe("Absent until it has been reached. Without one, each command asks first."),
});
export type MachineStatus = z.infer<typeof MachineStatus>;

export const MachineInfo = z.object({
  ...MachineStatus.shape,
  type: z.string(),
  isDefault: z.boolean(),
  isAdded: z.boolean().describe("It was added through the API, and is not in coppice.json."),
  settings: MachineSettings.optional().describe("Only for the administrator."),
});
export type MachineInfo = z.infer<typeof MachineInfo>;

export const MachineReport = z.object({
  system: z.string(),
  lacks: z.array(z.string()).describe("What it lacks, and what follows from that, in sentences."),
});
export type MachineReport = z.infer<typeof MachineReport>;
