import { CoppiceError, type User, type UserWithUse, type userRoutes } from "@coppice/protocol";
import type { Config } from "../home/config.ts";
import type { Parts } from "../parts.ts";
import type { HandlersOf } from "../router.ts";

export function userHandlers({ users }: Pick<Parts, "users">, config: Config): HandlersOf<typeof userRoutes> {
  const none = { cost: 0, tokens: 0, runs: 0 };
  const withUse = (user: User): UserWithUse => ({ ...user, use: { month: none, total: none }, running: 0 });
  return {
    async createUser({ body }) {
      if (!config.token) {
        const message =
          "Users need a server with a token, or everyone is the administrator. Set COPPICE_TOKEN, and start it again.";
        throw new CoppiceError("invalid_request", message);
      }
      return (await users()).create(body);
    },
    listUsers: async () => ({ users: (await (await users()).list()).map(withUse) }),
    ownUse: async ({ caller: { owner } }) => (owner ? { user: withUse(await (await users()).get(owner)) } : {}),
    setUserLimits: async ({ id, body }) => (await users()).setLimits(id, body),
    renewUserToken: async ({ id }) => (await users()).renewToken(id),
    async deleteUser({ id }) {
      await (await users()).remove(id);
      return { ok: true };
    },
  };
}
