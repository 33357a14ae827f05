import { CoppiceError, type User, type UserWithUse, type userRoutes } from "@coppice/protocol";
import type { Config } from "../home/config.ts";
import type { Parts } from "../parts.ts";
import type { HandlersOf } from "../router.ts";

export function userHandlers(
  { users, allowance }: Pick<Parts, "users" | "allowance">,
  config: Config,
): HandlersOf<typeof userRoutes> {
  const withUse = async (user: User): Promise<UserWithUse> => (await allowance()).withUse(user);
  return {
    async createUser({ body }) {
      if (!config.token) {
        const message =
          "Users need a server with a token, or everyone is the administrator. Set COPPICE_TOKEN, and start it again.";
        throw new CoppiceError("invalid_request", message);
      }
      return (await users()).create(body);
    },
    listUsers: async () => ({ users: await Promise.all((await (await users()).list()).map(withUse)) }),
    ownUse: async ({ caller: { owner } }) => (owner ? { user: await withUse(await (await users()).get(owner)) } : {}),
    setUserLimits: async ({ id, body }) => (await users()).setLimits(id, body),
    renewUserToken: async ({ id }) => (await users()).renewToken(id),
    async deleteUser({ id }) {
      await (await users()).remove(id);
      await (await allowance()).stopRunsOf(id);
      return { ok: true };
    },
  };
}
