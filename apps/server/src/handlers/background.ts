import type { Server } from "node:http";
import { stripVTControlCharacters } from "node:util";
import type { BackgroundCommand, Workspace } from "@coppice/machine";
import { type backgroundRoutes, CoppiceError } from "@coppice/protocol";
import type { RequestHandler } from "express";
import type { Config } from "../home/config.ts";
import type { Parts } from "../parts.ts";
import { previewNameOf } from "../previews/names.ts";
import type { Previews } from "../previews/previews.ts";
import type { HandlersOf } from "../router.ts";

/**
 * The routes of background commands, and the handler for links to their ports, which must be mounted before all others.
 */
export function backgroundHandlers(
  { sessions, machine, secrets, users }: Pick<Parts, "sessions" | "machine" | "secrets" | "users">,
  config: Config,
  server: Server,
): { handlers: HandlersOf<typeof backgroundRoutes>; servePreviews: RequestHandler } {
  let loaded: Promise<Previews> | undefined;
  const previews = (): Promise<Previews> => {
    loaded ??= import("../previews/previews.ts").then(({ Previews }) => new Previews(server, config.previewUrl));
    return loaded;
  };
  const workspaceOf = (id: string): Promise<Workspace | undefined> =>
    sessions.look(id, ({ state }) => machine.find(state.header));

  /** Cached, since the page asks every second, and masking begins with a search of the workspace. */
  const masked = new WeakMap<BackgroundCommand, { raw: string; isWhole: boolean; text: string }>();
  async function outputOf(command: BackgroundCommand, workspace: Workspace): Promise<string> {
    const [raw, isWhole, last] = [command.output, command.result !== undefined, masked.get(command)];
    if (last?.raw === raw && last.isWhole === isWhole) return last.text;
    const text = stripVTControlCharacters((await secrets.of(workspace)).stream()(raw, isWhole));
    masked.set(command, { raw, isWhole, text });
    return text;
  }

  return {
    async servePreviews(request, response, next) {
      if (previewNameOf(request)) await (await previews()).serve(request, response);
      else next();
    },
    handlers: {
      async listBackground({ id, request, caller: { owner } }) {
        const isOpen = async (): Promise<boolean> => !owner || Boolean(await (await users()).findMember(owner));
        const workspace = await workspaceOf(id);
        if (!workspace) return { commands: [] };
        const sandbox = await workspace.sandbox();
        const commands = sandbox.background.map(async (command) => {
          const { port, result } = command;
          if (!result) command.markInUse();
          return {
            id: command.id,
            command: command.text,
            startedAt: command.startedAt.toISOString(),
            status: result?.status ?? ("running" as const),
            exitCode: result?.exitCode,
            notes: result?.notes ?? [],
            port,
            url:
              port && !result
                ? (await previews()).linkTo({ sessionId: id, sandbox, port, isOpen }, request)
                : undefined,
            output: await outputOf(command, workspace),
          };
        });
        return { commands: await Promise.all(commands) };
      },
      async stopBackground({ id, commandId }) {
        const sandbox = await (await workspaceOf(id))?.sandbox();
        const command = sandbox?.background.find((each) => each.id === commandId);
        if (!command) throw new CoppiceError("not_found", "This session has no such background command.");
        await command.stop();
        return { ok: true };
      },
    },
  };
}
