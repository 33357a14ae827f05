import { calling, Product, pausing, sharePostgres } from "@coppice/testing";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { until } from "./checks.ts";
import { TelegramStandIn } from "./stand-ins/telegram.ts";
import { optionsWithChannel } from "./with-channel.ts";

const postgres = sharePostgres(afterAll);

test("one server has the platform, and the next goes on in mid-answer when it dies or stops", {
  timeout: 120_000,
}, async (context) => {
  const { url } = await (await postgres(context)).newDatabase();
  const platform = await new TelegramStandIn().start();
  onTestFinished(() => platform.network.close());
  const shared = { COPPICE_DATABASE_URL: url, COPPICE_PERMISSIONS: "ask" };
  const worker = await Product.start({ env: shared });
  onTestFinished(() => worker.dispose());
  const add = async () => {
    const env = { ...shared, COPPICE_WORKERS: "0", OPENAI_BASE_URL: worker.model.url };
    const server = await Product.start(optionsWithChannel(platform, { streaming: "preview" }, { env }));
    onTestFinished(() => server.dispose());
    return server;
  };
  const shows = (...texts) => until(() => expect(platform.textsIn()).toEqual(texts));
  const answer = pausing("Half", " and whole");
  worker.model.script(answer.step, calling({ name: "write_file", args: { path: "a", content: "a" } }), "Written");

  const first = await add();
  platform.say({ text: "/help", number: 1 });
  platform.say({ text: "go", number: 2 });
  const help = expect.stringContaining("/new");
  await shows(help, "Half");
  const second = await add();
  expect(second.server.stderr).not.toContain("Connected");
  await first.kill("SIGKILL");
  answer.resume();
  platform.say({ text: "/help", number: 1 });
  platform.say({ text: "go", number: 2 });
  await shows(help, "Half and whole");

  platform.say({ text: "write" });
  const asking = () => [...platform.messages].filter(([, { buttons }]) => buttons.length);
  await until(() => expect(asking()).toHaveLength(1));
  const [[id, { buttons }]] = asking();
  await add();
  await second.kill("SIGTERM");
  await until(() => expect(platform.messages.get(id).buttons).not.toEqual(buttons));
  expect(await platform.press(id, platform.messages.get(id).buttons[0].data, platform.owner)).toBe("Allowed.");
  await shows(help, "Half and whole", expect.stringContaining("Allowed"), "⚙ 1 step", "Written");
  expect([worker.model.requests.length, platform.mistakes]).toEqual([3, []]);
});
