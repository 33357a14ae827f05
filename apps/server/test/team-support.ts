import { Client } from "@coppice/client";
import type { NewUser } from "@coppice/protocol";
import type { Product, ProductOptions } from "@coppice/testing";
import { ownProduct, raw } from "./support.ts";

export const ADMINISTRATOR = "administrator-token-0123456789";

/** A server with a token, unless `env` says otherwise. `settings` is its `coppice.json`. */
export function teamProduct({ env, home, ...options }: ProductOptions = {}, settings = {}) {
  const files = { "coppice.json": JSON.stringify(settings), ...home };
  return ownProduct({ ...options, home: files, env: { COPPICE_TOKEN: ADMINISTRATOR, ...env } });
}

/** Whoever has this token. `send` is for requests that may fail, and gives the status. */
export function holderOf(product: Product, token?: string) {
  const client = new Client({ url: product.url, token });
  const send = (method: string, path: string, body?: unknown) =>
    raw(product, path, {
      method,
      body: body === undefined ? undefined : JSON.stringify(body),
      headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
    });
  const call: Client["call"] = (...given) => client.call(...given);
  const prompt = (text: string, more = {}) => call("prompt", { body: { text, sessionId: "new", ...more } });
  return { token, client, call, send, prompt };
}

export async function newUser(product: Product, more: Partial<NewUser> = {}) {
  const { id, token } = await product.client.call("createUser", { body: { name: "a user", ...more } });
  return { id, ...holderOf(product, token) };
}

/** OTLP with one model call. */
export function traceSaying(text: string) {
  const attributes = Object.entries({
    "gen_ai.operation.name": "chat",
    "gen_ai.request.model": "m",
    "gen_ai.input.messages": JSON.stringify([{ role: "user", parts: [{ type: "text", content: text }] }]),
    "gen_ai.output.messages": JSON.stringify([{ role: "assistant", parts: [{ type: "text", content: "ok" }] }]),
  }).map(([key, stringValue]) => ({ key, value: { stringValue } }));
  const times = { startTimeUnixNano: "1700000000000000000", endTimeUnixNano: "1700000001000000000" };
  const span = { traceId: "a".repeat(32), spanId: "b".repeat(16), name: "chat m", attributes, ...times };
  return { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] };
}

export const chatSaying = (content: string) => ({
  model: "scripted",
  stream: true,
  messages: [{ role: "user", content }],
});
