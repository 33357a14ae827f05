import { CoppiceError, type User, type UserWithUse, type userRoutes } from "@coppice/protocol";
import type { Config } from "../home/config.ts";
import type { OidcProvider } from "../oidc/provider.ts";
import { redirectUriFor } from "../oidc/redirect.ts";
import type { OidcSettings } from "../oidc/settings.ts";
import type { Parts } from "../parts.ts";
import type { HandlersOf } from "../router.ts";

export function userHandlers(
  { users, allowance, login, backend }: Pick<Parts, "users" | "allowance" | "login" | "backend">,
  config: Config,
): HandlersOf<typeof userRoutes> {
  const withUse = async (user: User): Promise<UserWithUse> => (await allowance()).withUse(user);
  let provider: OidcProvider | undefined;

  async function oidc(): Promise<{ settings: OidcSettings; provider: OidcProvider }> {
    if (!config.oidc) throw new CoppiceError("not_found", "This server has no COPPICE_OIDC_ISSUER. Use a token.");
    provider ??= new (await import("../oidc/provider.ts")).OidcProvider(config.oidc, config.network);
    return { settings: config.oidc, provider };
  }

  return {
    signInProvider: () => ({ host: config.oidc && new URL(config.oidc.issuer).host }),
    async beginSignIn({ body, request }) {
      const { settings, provider } = await oidc();
      return provider.begin(redirectUriFor(settings, request), body.asksWho);
    },
    async finishSignIn({ body, request, response }) {
      const { settings, provider } = await oidc();
      const callback = new URL(redirectUriFor(settings, request));
      callback.search = body.query;
      const identity = await provider.finish(callback, body.ticket);
      await login.giveCookie(await (await users()).signIn(identity), request, response);
      return { ok: true };
    },
    async renewOwnToken({ caller: { owner }, request, response }) {
      const member = owner && (await (await users()).findMember(owner));
      // Asked again, so that a token which the administrator ended a moment ago cannot make the next one.
      await login.require(request, response);
      if (!member) throw new CoppiceError("invalid_request", "The administrator's token is COPPICE_TOKEN.");
      // Publish only after the response is sent, or it would be cut off along with the old token's streams.
      response.once("close", () => backend.queue.publish({ type: "access_ended", id: member.id }));
      return (await users()).renewOwnToken(member);
    },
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
