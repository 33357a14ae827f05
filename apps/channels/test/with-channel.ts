import type { ChannelSettings } from "@coppice/protocol";
import type { ProductOptions } from "@coppice/testing";
import type { StandIn } from "./stand-ins/stand-in.ts";

/** For the built product, with one platform pointed at its stand-in. */
export function optionsWithChannel(
  platform: StandIn,
  settings: Partial<ChannelSettings> = {},
  options: ProductOptions = {},
): ProductOptions {
  const channels = { [platform.name]: { allowFrom: [platform.owner], apiUrl: platform.apiUrl, ...settings } };
  const home = { ...options.home, "coppice.json": JSON.stringify({ channels }) };
  return { ...options, home, env: { ...platform.tokens, ...options.env } };
}
