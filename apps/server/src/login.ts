import { createHmac, hash, randomUUID, scryptSync, timingSafeEqual } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import type { Member, Users } from "@coppice/features/users";
import { CoppiceError, messageOf, SHARE_TOKEN_PREFIX } from "@coppice/protocol";
import type { RunQueue } from "@coppice/runs";
import type { Documents } from "@coppice/store";
import { parse as parseCookies } from "cookie";
import type { CookieOptions, Request, Response } from "express";
import { ADMINISTRATOR, type Caller, type Share } from "./caller.ts";

const LOGIN_MS = 30 * 86_400_000;
const COOKIE_OPTIONS: CookieOptions = { httpOnly: true, sameSite: "strict", path: "/api" };
const SIGNED_OUT = "signed-out";
/** Notices between servers can be lost, so open responses are also rechecked at this interval. */
const RECHECK_MS = 15_000;

export function isSame(given: string | undefined, expected: string): boolean {
  const digest = (text: string): Buffer => hash("sha256", text, "buffer");
  return given !== undefined && timingSafeEqual(digest(given), digest(expected));
}

interface LoginParts {
  documents: Documents;
  queue: Pick<RunQueue, "publish" | "subscribe">;
  users(): Promise<Users>;
  /** Whoever ends a share must publish `access_ended`. */
  findShare(token: string): Promise<Share | undefined>;
}

/**
 * Identifies the caller by a token, or by the cookie that the page gets in exchange for one. With no COPPICE_TOKEN,
 * everyone is the administrator. A cookie is a signed id, expiry and user. Only sign-outs are stored, so logging in
 * works on a full disk.
 */
export class Login {
  /** Derived from the token, so a cookie outlasts a restart, ends when the token changes, and does not give it away. */
  readonly #signingKey: string;
  /** Cookies ignore ports, so servers with different tokens on one host need different names. */
  readonly cookieName: string;
  /** Ended logins that are not in the store: those in an earlier release's file, and those that could not be stored. */
  readonly #endedIds: Set<string>;
  /** The responses under way, such as streams, whose access can end. */
  readonly #open = new Map<Response, Request>();

  constructor(
    private readonly token: string | undefined,
    signedOutFile: string,
    private readonly parts: LoginParts,
  ) {
    const derived = token ? scryptSync(token, "coppice signed login", 36).toString("hex") : "";
    this.cookieName = `coppice_${derived.slice(0, 8)}`;
    this.#signingKey = derived.slice(8);
    this.#endedIds = new Set(token && existsSync(signedOutFile) ? readFileSync(signedOutFile, "utf8").split("\n") : []);
    parts.queue.subscribe(({ type }) => (type === "access_ended" || type === "ready") && void this.#cutOffEnded());
    setInterval(() => void this.#cutOffEnded(), RECHECK_MS).unref();
  }

  get isNeeded(): boolean {
    return Boolean(this.token);
  }

  /** The response is cut off if that access ends while it is under way. */
  async require(request: Request, response: Response): Promise<Caller> {
    // Start watching before the check, so that an `access_ended` notice in between is not missed.
    this.#watch(request, response);
    const caller = await this.#identify(request);
    const canEnd =
      caller && (caller.kind !== "administrator" || (this.token && !isSame(bearerOf(request), this.token)));
    if (!canEnd) this.#open.delete(response);
    if (caller) return caller;
    if (bearerOf(request)?.startsWith(SHARE_TOKEN_PREFIX))
      throw new CoppiceError("unauthorized", "This link has ended, or was cut short. Ask for a new one.");
    throw new CoppiceError(
      "unauthorized",
      "This server needs a token: its COPPICE_TOKEN, or a user's. Send it as `Authorization: Bearer …`, or log in on the page.",
    );
  }

  async logIn(given: string, request: Request, response: Response): Promise<void> {
    if (!this.token) return;
    const isAdministrator = isSame(given.trim(), this.token);
    const user = isAdministrator ? undefined : await (await this.parts.users()).findByToken(given.trim());
    if (!isAdministrator && !user) {
      const message = "That is not this server's token. It is the value of COPPICE_TOKEN, or one that you were given.";
      throw new CoppiceError("unauthorized", message);
    }
    await this.giveCookie(user, request, response);
  }

  /** Logs the browser in as a user whose identity has been proved, or with none as the administrator. */
  async giveCookie(user: Member | undefined, request: Request, response: Response): Promise<void> {
    // A browser that logs in twice keeps one id, so that one sign-out ends both cookies.
    const id = (await this.#loginOf(request))?.id ?? randomUUID();
    const secure = request.headers.origin?.startsWith("https:") || request.get("X-Forwarded-Proto") === "https";
    const options = { ...COOKIE_OPTIONS, secure, maxAge: LOGIN_MS };
    response.cookie(this.cookieName, this.#cookieOf(id, Date.now() + LOGIN_MS, user), options);
  }

  async logOut(request: Request, response: Response): Promise<void> {
    const { id } = (await this.#loginOf(request)) ?? {};
    response.clearCookie(this.cookieName, COOKIE_OPTIONS);
    if (!id) return;
    try {
      await this.parts.documents.put(SIGNED_OUT, id, {});
    } catch (error) {
      this.#endedIds.add(id);
      throw new CoppiceError(
        "storage_failed",
        `You are signed out, but that could not be stored (${messageOf(error)}). A copy of your cookie would work after a restart, unless you change COPPICE_TOKEN.`,
      );
    } finally {
      this.parts.queue.publish({ type: "access_ended", id });
    }
  }

  async #identify(request: Request): Promise<Caller | undefined> {
    const bearer = bearerOf(request);
    // A link that has ended opens nothing, whoever else the caller is.
    if (bearer?.startsWith(SHARE_TOKEN_PREFIX) && !(this.token && isSame(bearer, this.token))) {
      const share = await this.shareOf(bearer);
      return share && { kind: "share", owner: share.owner, share };
    }
    if (!this.token || isSame(bearer, this.token)) return ADMINISTRATOR;
    const user = bearer === undefined ? undefined : await (await this.parts.users()).findByToken(bearer);
    const login = user ? { user } : await this.#loginOf(request);
    return login && (login.user ? { kind: "user", owner: login.user.id } : ADMINISTRATOR);
  }

  /** Undefined if it has ended, by itself or with its owner's access. */
  async shareOf(token: string): Promise<Share | undefined> {
    const share = await this.parts.findShare(token);
    if (share?.owner === undefined) return share;
    return (await (await this.parts.users()).stillVouchesFor(share.owner, share.createdAt)) ? share : undefined;
  }

  #watch(request: Request, response: Response): void {
    if (response.closed) return;
    this.#open.set(response, request);
    response.on("close", () => this.#open.delete(response));
  }

  async #cutOffEnded(): Promise<void> {
    const byCredentials = new Map<string, Promise<unknown>>();
    const checks = [...this.#open].map(async ([response, request]) => {
      const credentials = `${request.headers.authorization}\n${request.headers.cookie}`;
      // If the store cannot be reached, the login counts as valid and its stream stays open.
      const holds = byCredentials.get(credentials) ?? this.#identify(request).catch(() => true);
      byCredentials.set(credentials, holds);
      if (!(await holds) && this.#open.has(response)) response.destroy();
    });
    await Promise.all(checks);
  }

  #cookieOf(id: string, expiresAt: number, user: Member | undefined): string {
    const claim = user ? `${id}.${expiresAt}.${user.id}` : `${id}.${expiresAt}`;
    const signature = createHmac("sha256", this.#signingKey).update(user ? `${claim} ${user.admittedAt}` : claim);
    return `${claim}.${signature.digest("hex")}`;
  }

  /** Undefined unless the request has the cookie of a login that still holds. */
  async #loginOf({ headers }: Request): Promise<{ id: string; user?: Member } | undefined> {
    const cookie = this.token && parseCookies(headers.cookie ?? "")[this.cookieName];
    const [id = "", expiry, userId] = cookie?.split(".").slice(0, -1) ?? [];
    if (!(Number(expiry) > Date.now()) || this.#endedIds.has(id)) return undefined;
    const user = userId === undefined ? undefined : await (await this.parts.users()).findMember(userId);
    if (!isSame(cookie, this.#cookieOf(id, Number(expiry), user))) return undefined;
    return (await this.parts.documents.get(SIGNED_OUT, id)) ? undefined : { id, user };
  }
}

export function bearerOf({ headers }: Request): string | undefined {
  return headers.authorization?.match(/^Bearer +(.+)$/i)?.[1];
}
