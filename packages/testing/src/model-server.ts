import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { refusalOf } from "./refusals.ts";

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

function keyIn(headers: IncomingHttpHeaders): string | undefined {
  return headers.authorization?.replace("Bearer ", "") ?? headers["x-api-key"]?.toString();
}

/**
 * A model server on loopback that plays a script, and answers "ok" when the script has run out. A request that the real
 * services would refuse is refused, and takes no step of the script.
 */
export class ModelServer {
  readonly requests: SentBody[] = [];
  lastHeaders: IncomingHttpHeaders = {};
  /** Asked before the script. */
  answer: (body: SentBody) => Step | undefined = () => undefined;
  /** What `GET /models` lists. Unset, it answers 404. */
  models?: object[];
  /** Refuses no request for its shape. */
  takesAnything = false;
  /** If set, any other key is refused. */
  key?: string;
  /** The list needs no key, as at OpenRouter. */
  isListPublic = false;
  /** If set, it is Ollama, and gives this window to each model that it loads. */
  ollamaWindow?: number;
  /** The keys that the list was asked for with. */
  readonly listKeys: (string | undefined)[] = [];
  readonly #steps: Step[] = [];
  readonly #loaded = new Set<string>();
  readonly #server = createServer(async (request, response) => {
    const { url: path = "", method, headers } = request;
    const body = (await json(request).catch(() => undefined)) as SentBody | undefined;
    if (path.startsWith("/api/")) return this.#asOllama(body, response);
    if (method === "GET") return this.#list(headers, response);
    if (!body) return void response.writeHead(404).end();
    this.requests.push(body);
    this.lastHeaders = headers;
    if (this.#refusesKey(headers, response)) return;
    const refusal = !this.takesAnything && refusalOf(path, body);
    const step = refusal ? failing(400, refusal) : (this.answer(body) ?? this.#steps.shift() ?? "ok");
    const reply = new Reply(response);
    if (typeof step !== "string") return void (await step(reply, body));
    for (const word of step.split(/(?<= )/)) reply.text(word);
    reply.finish();
  });

  #refusesKey(headers: IncomingHttpHeaders, response: ServerResponse): boolean {
    const key = keyIn(headers);
    if (!this.key || key === this.key) return false;
    response.writeHead(401).end(JSON.stringify({ error: { message: `Incorrect API key provided: ${key}` } }));
    return true;
  }

  #list(headers: IncomingHttpHeaders, response: ServerResponse): void {
    this.listKeys.push(keyIn(headers));
    if (!this.isListPublic && this.#refusesKey(headers, response)) return;
    if (this.models) response.end(JSON.stringify({ data: this.models }));
    else response.writeHead(404).end();
  }

  /** `/api/generate` loads the model that it names, and `/api/ps` lists those that are loaded. */
  #asOllama(body: SentBody | undefined, response: ServerResponse): void {
    if (body) this.#loaded.add(String(body.model));
    const models = [...this.#loaded].map((name) => ({ name, context_length: this.ollamaWindow }));
    if (this.ollamaWindow) response.end(JSON.stringify(body ? { done: true } : { models }));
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
