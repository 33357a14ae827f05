import * as z from "zod";
import { Host } from "./hosts.ts";

/** Begins every token of a user, which tells it from COPPICE_TOKEN. */
export const USER_TOKEN_PREFIX = "cpu_";

export const NO_SANDBOX_FOR_USERS =
  "This machine has no sandbox, so it runs commands for the administrator alone. They can install one.";

export function whyClosedToUsers(host: string): string {
  return `${host} is on the server or its private network, which users cannot reach. The administrator can share it.`;
}

const names = z.array(z.string().min(1)).default([]);

/** `sharedWithUsers` in `coppice.json`: what users get of the administrator's own. */
export const SharedWithUsers = z
  .strictObject({
    mcpServers: names,
    tools: names.describe("By the names that models call."),
    databases: names,
    hosts: z.array(Host).default([]).describe("On this machine or a private network."),
    skills: z
      .boolean()
      .default(false)
      .describe("The home's skills, agents and commands, with all the files in a skill's folder."),
    sandbox: z.boolean().default(false).describe("The sandbox's variables, and its mounts, read-only."),
  })
  .prefault({});
export type SharedWithUsers = z.infer<typeof SharedWithUsers>;
