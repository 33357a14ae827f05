import { expect, test } from "vitest";
import { sharedProduct } from "./support.ts";

const product = await sharedProduct();

test("the page's script comes in the best encoding that the browser accepts, and a refusal in none", async () => {
  const script = (await (await fetch(product.url)).text()).match(/src="(\/assets\/[^"]+)"/)?.[1];
  const get = (accepted: string, headers = {}) =>
    fetch(`${product.url}${script}`, { headers: { "accept-encoding": accepted, ...headers } });
  const plain = await (await get("identity")).text();
  const encodings = { "gzip, deflate, br": "br", "gzip, br;q=0": "gzip", identity: null };
  for (const [accepted, encoding] of Object.entries(encodings)) {
    const response = await get(accepted);
    expect(response.headers.get("content-encoding")).toBe(encoding);
    expect(response.headers.get("content-type")).toContain("javascript");
    expect(response.headers.get("vary")).toContain("Accept-Encoding");
    expect((await response.text()) === plain).toBe(true);
  }
  const refused = await get("br", { "if-match": '"another"' });
  expect([refused.ok, refused.headers.get("content-encoding")]).toEqual([false, null]);
});
