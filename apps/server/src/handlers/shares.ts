import { CoppiceError, SHARE_TOKEN_PREFIX, type shareRoutes } from "@coppice/protocol";
import { parse as parseCookies } from "cookie";
import type { Request, RequestHandler } from "express";
import type { Config } from "../home/config.ts";
import type { Parts } from "../parts.ts";
import type { HandlersOf } from "../router.ts";

const LINK_API = /^\/api\/shared\/\w+(?=\/api\/)/;

/**
 * A link's page finds the API under `/api/shared/<id>`. Images, frames and downloads cannot send a header, so the page
 * keeps the token in a cookie for that path alone. No login counts there, and the token counts nowhere else.
 */
export const acceptLinkCookie: RequestHandler = (request, _response, next) => {
  if (!LINK_API.test(request.url)) return next();
  const token = parseCookies(request.headers.cookie ?? "").coppice_share;
  request.headers.authorization ??= `Bearer ${token?.startsWith(SHARE_TOKEN_PREFIX) ? token : SHARE_TOKEN_PREFIX}`;
  request.url = request.url.replace(LINK_API, "");
  next();
};

function originOf(request: Request): string {
  const scheme = request.get("X-Forwarded-Proto") === "https" ? "https" : "http";
  return `${scheme}://${request.headers.host}`;
}

export function shareHandlers(
  { shares, sharing, login }: Pick<Parts, "shares" | "sharing" | "login">,
  { oidc }: Config,
): HandlersOf<typeof shareRoutes> {
  return {
    async createShare({ id, body: { entryId }, request }) {
      const share = await (await shares()).create(id, entryId);
      const node = entryId === undefined ? "" : `?${new URLSearchParams({ node: entryId })}`;
      return {
        ...share,
        url: `${oidc?.publicUrl ?? originOf(request)}/s/${encodeURIComponent(id)}${node}#${share.token}`,
      };
    },
    listShares: async ({ id }) => ({ shares: await (await shares()).list(id) }),
    async endShare({ id, shareId }) {
      await (await shares()).end(id, shareId);
      return { ok: true };
    },
    async copyShare({ body, caller }) {
      const share = await login.shareOf(body.token);
      if (!share) throw new CoppiceError("not_found", "That link has ended, or was cut short. Ask for a new one.");
      const { sessions, warnings } = await (await sharing()).copy(share.sessionId, caller.owner);
      return { sessionId: sessions[0]?.id ?? "", warnings };
    },
  };
}
