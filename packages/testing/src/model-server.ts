import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface SentMessage {
  role: string;
  content?: unknown;
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
}

export interface SentBody extends Record<string, unknown> {
  messages: SentMessage[];
  tools?: { function: { name: string; description: string } }[];
}

/** One reply in the Chat Completions format, written piece by piece. */
export class Reply {
  constructor(readonly response: ServerResponse) {}

  write(bytes: string | Uint8Array): boolean {
    if (!this.response.headersSent) this.response.writeHead(200, { "content-type": "text/event-stream" });
    return this.response.write(bytes);
  }

  data(value: unknown): boolean {
    return this.write(`data: ${JSON.stringify(value)}\n\n`);
  }

  delta(delta: object): boolean {
    return this.data({ choices: [{ index: 0, delta }] });
  }

  text(content: string): boolean {
    return this.delta({ content });
  }

  /** Arguments that are a string are sent as they are, valid or not. */
  toolCall(index: number, { name, args, id = `call_${index}` }: ScriptedCall): void {
    const text = typeof args === "string" ? args : JSON.stringify(args);
    const half = Math.floor(text.length / 2);
    this.delta({ tool_calls: [{ index, id, type: "function", function: { name, arguments: text.slice(0, half) } }] });
    this.delta({ tool_calls: [{ index, function: { arguments: text.slice(half) } }] });
  }

  finish(reason = "stop"): void {
    this.data({ choices: [{ index: 0, delta: {}, finish_reason: reason }] });
    this.data({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 10 } });
    this.response.end("data: [DONE]\n\n");
  }
}

export interface ScriptedCall {
  name: string;
  args: object | string;
  id?: string;
}

/** A string is a plain answer. */
export type Step = string | ((reply: Reply, body: SentBody) => unknown);

export function calling(...calls: ScriptedCall[]): (reply: Reply) => void {
  return (reply) => {
    for (const [index, call] of calls.entries()) reply.toolCall(index, call);
    reply.finish("tool_calls");
  };
}

export function failing(status: number, message: string, headers: Record<string, string> = {}): Step {
  return ({ response }) =>
    response
      .writeHead(status, { "content-type": "application/json", ...headers })
      .end(JSON.stringify({ error: { message } }));
}

export interface Pause {
  step: Step;
  /** Lets the reply go on to its end. */
  resume(): void;
  /** The connection has closed, from either side. */
  closed: Promise<unknown>;
}

/** An answer that stops after `before` until it is resumed. */
export function pausing(before: string, after = ""): Pause {
  const signals = new EventTarget();
  const resumed = once(signals, "resume");
  return {
    resume: () => signals.dispatchEvent(new Event("resume")),
    closed: once(signals, "close"),
    async step(reply) {
      reply.response.on("close", () => signals.dispatchEvent(new Event("close")));
      reply.text(before);
      await resumed;
      reply.text(after);
      reply.finish();
    },
  };
}

/** A model server on loopback that plays a script, and answers "ok" when the script has run out. */
export class ModelServer {
  readonly requests: SentBody[] = [];
  lastHeaders: IncomingHttpHeaders = {};
  /** Asked before the script. */
  answer: (body: SentBody) => Step | undefined = () => undefined;
  /** What `GET /models` lists. Unset, it answers 404. */
  models?: object[];
  /** If set, the list is refused to any other key. */
  key?: string;
  /** The keys that the list was asked for with. */
  readonly listKeys: (string | undefined)[] = [];
  readonly #steps: Step[] = [];
  readonly #server = createServer(async (request, response) => {
    if (request.method === "GET") return this.#list(request.headers, response);
    const body = (await json(request).catch(() => undefined)) as SentBody | undefined;
    if (!body) return void response.writeHead(404).end();
    this.requests.push(body);
    this.lastHeaders = request.headers;
    const step = this.answer(body) ?? this.#steps.shift() ?? "ok";
    const reply = new Reply(response);
    if (typeof step !== "string") return void (await step(reply, body));
    for (const word of step.split(/(?<= )/)) reply.text(word);
    reply.finish();
  });

  #list(headers: IncomingHttpHeaders, response: ServerResponse): void {
    const key = headers.authorization?.replace("Bearer ", "") ?? headers["x-api-key"]?.toString();
    this.listKeys.push(key);
    if (this.key && key !== this.key) {
      response.writeHead(401).end(JSON.stringify({ error: { message: `Incorrect API key provided: ${key}` } }));
    } else if (this.models) response.end(JSON.stringify({ data: this.models }));
    else response.writeHead(404).end();
  }

  static async start(): Promise<ModelServer> {
    const model = new ModelServer();
    await once(model.#server.listen(0, "127.0.0.1"), "listening");
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  get lastRequest(): SentBody | undefined {
    return this.requests.at(-1);
  }

  script(...steps: Step[]): void {
    this.#steps.push(...steps);
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
