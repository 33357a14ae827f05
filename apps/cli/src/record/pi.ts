import { join } from "node:path";
import { BaseUrl } from "@coppice/protocol";
import JSON5 from "json5";
import * as z from "zod";
import type { Launch, Redirect } from "./launch.ts";
import { ANTHROPIC_URL, OPENAI_URL, placeholders, readConfig } from "./launch.ts";

const Models = z.object({ providers: z.record(z.string(), z.object({ baseUrl: z.string().optional() })).default({}) });
const BUILT_IN = { openai: OPENAI_URL, anthropic: ANTHROPIC_URL, openrouter: "https://openrouter.ai/api/v1" };

/**
 * A model or another extension may have a base URL of its own, which only pi knows. So a provider is redirected only
 * if all of its models go where the recorder would send them.
 */
function extensionFor(routes: Record<string, { from: string; to: string }>, localUrl: string | undefined): string {
  return `const { routes, localUrl } = ${JSON.stringify({ routes, localUrl })};
export default (pi) => pi.on("session_start", (_event, { modelRegistry }) => {
  const models = modelRegistry.getAll();
  for (const name of new Set(models.map(({ provider }) => provider))) {
    const isKnown = ({ provider, baseUrl }) => provider !== name || baseUrl.replace(/\\/+$/, "") === routes[name]?.from;
    if (localUrl || models.every(isKnown)) pi.registerProvider(name, { baseUrl: localUrl ?? routes[name].to });
  }
});
`;
}

/** pi reads no base URL from the environment, so an extension replaces them for this launch. */
export function redirectPi(launch: Launch): Redirect {
  const { args, env, home, isLocal } = launch;
  const folder = env.PI_CODING_AGENT_DIR?.replace(/^~(?=\/|$)/, home) || join(home, ".pi/agent");
  const models = readConfig(join(folder, "models.json"), (text) => Models.parse(JSON5.parse(text)));
  const own = Object.entries(models?.providers ?? {}).flatMap(([name, { baseUrl }]) => {
    const { data } = BaseUrl.safeParse(baseUrl);
    return data ? [[name, data] as const] : [];
  });
  const providers = [...new Map([...Object.entries(BUILT_IN), ...own])].map(([name, from], index) => {
    const alias = /^(?!demo$)[a-z][a-z0-9-]{0,39}$/.test(name) ? name : `pi.${index}`;
    return { name, alias, from };
  });
  return {
    upstreams: Object.fromEntries(providers.map(({ alias, from }) => [alias, from])),
    apply({ urlOf, write }) {
      const routes = Object.fromEntries(providers.map(({ name, alias, from }) => [name, { from, to: urlOf(alias) }]));
      const extension = write("coppice.js", extensionFor(routes, isLocal ? urlOf("openai") : undefined));
      return { args: ["-e", extension, ...args], env: placeholders(launch, "OPENAI_API_KEY", "ANTHROPIC_API_KEY") };
    },
  };
}
