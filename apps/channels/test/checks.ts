import { Product } from "@coppice/testing";
import { test, vi } from "vitest";
import { optionsWithChannel } from "./with-channel.ts";

export const until = (check) => vi.waitFor(check, { timeout: 50_000, interval: 25 });

/** Tests of the built product against one platform's stand-in. They spend their time waiting, so they run side by side. */
export function checksOn(StandIn) {
  return (title, { settings, options, before }, body) =>
    test.concurrent(title, { timeout: 120_000 }, async ({ expect, onTestFinished }) => {
      const platform = await new StandIn().start();
      before?.(platform);
      const product = await Product.start(optionsWithChannel(platform, settings, options?.(platform)));
      onTestFinished(() => product.dispose().then(() => platform.network.close()));
      const shows = (text, chat) => until(() => expect(platform.textsIn(chat).join("\n")).toContain(text));
      const logs = (text) => until(() => expect(product.server.stderr).toContain(text));
      const sessions = async () => (await product.client.call("listSessions")).sessions;
      const prompts = () =>
        product.model.requests.map(({ messages }) =>
          messages.filter(({ role }) => role === "user").map(({ content }) => content),
        );
      await body({ expect, platform, product, model: product.model, shows, logs, sessions, prompts });
      expect(platform.mistakes).toEqual([]);
    });
}
