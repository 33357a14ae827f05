import type { ChannelSettings } from "@coppice/protocol";
import { Product, type ProductOptions } from "@coppice/testing";
import type { StandIn } from "./stand-ins/stand-in.ts";

/** The built product, with one platform pointed at its stand-in. */
export function startWithChannel(
  platform: StandIn,
  settings: Partial<ChannelSettings> = {},
  options: ProductOptions = {},
): Promise<Product> {
  const channels = { [platform.name]: { allowFrom: [platform.owner], apiUrl: platform.apiUrl, ...settings } };
  const home = { "coppice.json": JSON.stringify({ channels }) };
  return Product.start({ ...options, home, env: { ...platform.tokens, ...options.env } });
}
