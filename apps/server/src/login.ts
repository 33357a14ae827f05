import { createHash, scryptSync, timingSafeEqual } from "node:crypto";
import { CoppiceError } from "@coppice/protocol";
import { parse as parseCookies } from "cookie";
import type { CookieOptions, Request, Response } from "express";

const COOKIE_DAYS = 30;
const COOKIE_OPTIONS: CookieOptions = { httpOnly: true, sameSite: "strict", path: "/api" };

function isSame(given: string | undefined, expected: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return given !== undefined && timingSafeEqual(digest(given), digest(expected));
}

/** Checks the token, or the cookie that the page gets for it. With no token set, everyone is logged in. */
export class Login {
  /** Derived from the token, so it outlasts a restart, ends when the token changes, and does not give it away. */
  readonly #cookieValue: string;
  /** Cookies ignore ports, so servers with different tokens on one host need different names. */
  readonly #cookieName: string;

  constructor(private readonly token: string | undefined) {
    const derived = token ? scryptSync(token, "coppice login", 36).toString("hex") : "";
    this.#cookieName = `coppice_${derived.slice(0, 8)}`;
    this.#cookieValue = derived.slice(8);
  }

  require({ headers }: Request): void {
    if (!this.token || isSame(headers.authorization?.match(/^Bearer +(.+)$/i)?.[1], this.token)) return;
    if (isSame(parseCookies(headers.cookie ?? "")[this.#cookieName], this.#cookieValue)) return;
    throw new CoppiceError(
      "unauthorized",
      "This server needs its COPPICE_TOKEN. Send it as `Authorization: Bearer …`, or log in on the page.",
    );
  }

  logIn(given: string, request: Request, response: Response): void {
    if (!this.token) return;
    if (!isSame(given.trim(), this.token)) {
      throw new CoppiceError("unauthorized", "That is not this server's token. It is the value of COPPICE_TOKEN.");
    }
    const secure = request.headers.origin?.startsWith("https:");
    response.cookie(this.#cookieName, this.#cookieValue, {
      ...COOKIE_OPTIONS,
      secure,
      maxAge: COOKIE_DAYS * 86_400_000,
    });
  }

  logOut(response: Response): void {
    response.clearCookie(this.#cookieName, COOKIE_OPTIONS);
  }
}
