import { createHash, createHmac, randomUUID, scryptSync, timingSafeEqual } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { appendFile } from "node:fs/promises";
import { CoppiceError, messageOf } from "@coppice/protocol";
import { parse as parseCookies } from "cookie";
import type { CookieOptions, Request, Response } from "express";

const LOGIN_MS = 30 * 86_400_000;
const COOKIE_OPTIONS: CookieOptions = { httpOnly: true, sameSite: "strict", path: "/api" };

export function isSame(given: string | undefined, expected: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return given !== undefined && timingSafeEqual(digest(given), digest(expected));
}

/**
 * Checks the token, or the cookie that the page gets for it. With no token set, everyone is logged in.
 * A cookie is a signed id and expiry. Only its end is stored, so that logging in works on a full disk.
 */
export class Login {
  /** Derived from the token, so a cookie outlasts a restart, ends when the token changes, and does not give it away. */
  readonly #signingKey: string;
  /** Cookies ignore ports, so servers with different tokens on one host need different names. */
  readonly cookieName: string;
  readonly #endedIds: Set<string>;
  /** The responses under way, such as streams, each with the id of its login. */
  readonly #open = new Map<Response, string>();

  constructor(
    private readonly token: string | undefined,
    private readonly signedOutFile: string,
  ) {
    const derived = token ? scryptSync(token, "coppice signed login", 36).toString("hex") : "";
    this.cookieName = `coppice_${derived.slice(0, 8)}`;
    this.#signingKey = derived.slice(8);
    this.#endedIds = new Set(token && existsSync(signedOutFile) ? readFileSync(signedOutFile, "utf8").split("\n") : []);
  }

  require(request: Request, response: Response): void {
    if (!this.token || isSame(request.headers.authorization?.match(/^Bearer +(.+)$/i)?.[1], this.token)) return;
    const id = this.#idOf(request);
    if (!id) {
      throw new CoppiceError(
        "unauthorized",
        "This server needs its COPPICE_TOKEN. Send it as `Authorization: Bearer …`, or log in on the page.",
      );
    }
    this.#open.set(response, id);
    response.on("close", () => this.#open.delete(response));
  }

  logIn(given: string, request: Request, response: Response): void {
    if (!this.token) return;
    if (!isSame(given.trim(), this.token)) {
      throw new CoppiceError("unauthorized", "That is not this server's token. It is the value of COPPICE_TOKEN.");
    }
    // A browser that logs in twice keeps one id, so that one sign-out ends both cookies.
    const cookie = this.#cookieOf(this.#idOf(request) ?? randomUUID(), Date.now() + LOGIN_MS);
    const secure = request.headers.origin?.startsWith("https:");
    response.cookie(this.cookieName, cookie, { ...COOKIE_OPTIONS, secure, maxAge: LOGIN_MS });
  }

  async logOut(request: Request, response: Response): Promise<void> {
    const id = this.#idOf(request);
    response.clearCookie(this.cookieName, COOKIE_OPTIONS);
    if (!id) return;
    this.#endedIds.add(id);
    try {
      await appendFile(this.signedOutFile, `\n${id}\n`, { mode: 0o600, flush: true });
    } catch (error) {
      throw new CoppiceError(
        "storage_failed",
        `You are signed out, but that could not be stored (${messageOf(error)}). A copy of your cookie would work after a restart, unless you change COPPICE_TOKEN.`,
      );
    } finally {
      for (const [open, openId] of this.#open) if (openId === id) open.destroy();
    }
  }

  #cookieOf(id: string, expiresAt: number): string {
    const claim = `${id}.${expiresAt}`;
    return `${claim}.${createHmac("sha256", this.#signingKey).update(claim).digest("hex")}`;
  }

  /** Undefined unless the request has the cookie of a login that still holds. */
  #idOf({ headers }: Request): string | undefined {
    const cookie = this.token && parseCookies(headers.cookie ?? "")[this.cookieName];
    const [id = "", expiry] = cookie?.split(".") ?? [];
    const isCurrent = Number(expiry) > Date.now() && !this.#endedIds.has(id);
    return isCurrent && isSame(cookie, this.#cookieOf(id, Number(expiry))) ? id : undefined;
  }
}
