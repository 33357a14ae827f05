import { createHmac, randomBytes } from "node:crypto";
import { type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import type { Sandbox } from "@coppice/machine";
import { messageOf } from "@coppice/protocol";
import { parse as parseCookies } from "cookie";
import { isLoopback } from "../access.ts";
import { isSame } from "../login.ts";
import { forward, forwardUpgrade, KEY_COOKIE, type Way, withoutUpgrade } from "./forward.ts";
import { isUpgraded, PREVIEW_PREFIX, previewNameOf } from "./names.ts";

const ENTRY = "/.coppice-preview?key=";

interface Served {
  sessionId: string;
  sandbox: Sandbox;
  port: number;
  /** False once its owner has been removed. */
  isOpen(): Promise<boolean>;
}

class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Another site may send the user here, as any link does, and nothing more. */
function isFromOtherSite({ method, headers }: IncomingMessage): boolean {
  const { origin, host, "sec-fetch-site": site = "none", "sec-fetch-dest": destination } = headers;
  if (origin !== undefined && origin !== "null" && origin.replace(/^https?:\/\//, "") !== host) return true;
  if (origin === "null" && site !== "same-origin") return true;
  return site !== "none" && site !== "same-origin" && !(method === "GET" && destination === "document");
}

/**
 * Serves the ports of background commands on the server's own port, each under its own host name, since cookies ignore
 * ports. A page reveals its host name to whatever it loads, so the link also holds a secret key.
 */
export class Previews {
  readonly #secret = randomBytes(32);
  readonly #served = new Map<string, Served>();

  constructor(
    server: Server,
    private readonly baseUrl: string | undefined,
  ) {
    server.on("upgrade", (request, socket, head) => {
      socket.unshift(head);
      if (isUpgraded(request)) void this.#upgrade(request, socket);
      else server.emit("connection", withoutUpgrade(request, socket));
    });
  }

  /** For whoever made this request. Undefined if no name is known that would lead their browser here. */
  linkTo(served: Served, { headers: { host = "" } }: IncomingMessage): string | undefined {
    const own = URL.parse(`http://${host}`);
    const base = own && isLoopback(own.hostname) ? `http://localhost:${own.port}` : this.baseUrl;
    if (!base) return undefined;
    for (const [name, { sandbox }] of this.#served) if (sandbox.isDormant) this.#served.delete(name);
    // The name stays the same when the command is started again, so that an open tab keeps working.
    const name = this.#sign(`${served.sessionId} ${served.port}`).slice(0, 24);
    this.#served.set(name, served);
    const url = new URL(base);
    return `${url.protocol}//${PREVIEW_PREFIX}${name}.${url.host}${ENTRY}${this.#sign(name)}`;
  }

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const key = this.#sign(previewNameOf(request) ?? "");
    if (isSame(request.url, ENTRY + key)) {
      const isSecure = this.baseUrl?.startsWith("https:") && request.headers.host?.endsWith(new URL(this.baseUrl).host);
      const cookie = `${KEY_COOKIE}=${key}; Path=/; HttpOnly; SameSite=Lax${isSecure ? "; Secure" : ""}`;
      return void response.writeHead(303, { location: "/", "set-cookie": cookie, "cache-control": "no-store" }).end();
    }
    try {
      await forward(request, response, await this.#connect(request));
    } catch (error) {
      if (response.headersSent) return void response.destroy();
      const headers = { "content-type": "text/plain; charset=utf-8", "cache-control": "no-store" };
      response.writeHead(error instanceof Refusal ? error.status : 502, headers).end(`${messageOf(error)}\n`);
    }
  }

  async #upgrade(request: IncomingMessage, socket: Duplex): Promise<void> {
    socket.on("error", () => undefined);
    try {
      forwardUpgrade(request, socket, await this.#connect(request));
    } catch (error) {
      const status = error instanceof Refusal ? error.status : 502;
      socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nContent-Length: 0\r\n\r\n`, () => socket.destroy());
    }
  }

  async #connect(request: IncomingMessage): Promise<Way> {
    const name = previewNameOf(request) ?? "";
    if (!isSame(parseCookies(request.headers.cookie ?? "")[KEY_COOKIE], this.#sign(name)))
      throw new Refusal(401, "Open this from its link on Coppice's page. A link lasts until Coppice restarts.");
    if (isFromOtherSite(request)) throw new Refusal(403, "Other sites may not use this page.");
    const { sandbox, port = 0, isOpen } = this.#served.get(name) ?? {};
    const command = sandbox?.background.find((each) => each.port === port && !each.result);
    if (!command || !(await isOpen?.())) throw new Refusal(404, "The command that served this page has ended.");
    return { port, connection: await command.connect() };
  }

  #sign(text: string): string {
    return createHmac("sha256", this.#secret).update(text).digest("hex");
  }
}
