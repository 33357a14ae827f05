import { ChannelSettings } from "@coppice/protocol";
import { calling, Product, pausing, sharePostgres } from "@coppice/testing";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { PostgresQueue } from "../../../packages/runs/src/queue/postgres/postgres-queue.ts";
import { Database, PostgresStore } from "../../../packages/store/src/postgres/index.ts";
import { startChannels } from "../src/index.ts";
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

test("a server that froze as it stored a platform's memory does not overwrite the next server's", async (context) => {
  const { url, sql } = await (await postgres(context)).newDatabase();
  const platform = await new TelegramStandIn().start();
  const database = await Database.open(url);
  const [{ documents }, queue] = [new PostgresStore(database), await PostgresQueue.open(database, 0)];
  let wake: (memory: unknown) => void;
  const afterWaking = new Promise((resolve) => (wake = resolve));
  const put = vi.fn(documents.put.bind(documents)).mockImplementationOnce(async (collection, id, ...rest) => {
    await sql(`select pg_terminate_backend(pid, 60000) from pg_locks
      where locktype = 'advisory' and database = (select oid from pg_database where datname = current_database())`);
    await documents.put(collection, id, { isNewer: true });
    await documents.put(collection, id, ...rest).finally(async () => wake(await documents.get(collection, id)));
  });
  const channels = startChannels({
    host: { store: { documents: { get: documents.get.bind(documents), put } }, queue },
    server: { url: platform.apiUrl },
    variables: platform.tokens,
    settings: { telegram: ChannelSettings.parse({ allowFrom: [platform.owner], apiUrl: platform.apiUrl }) },
    folder: import.meta.dirname,
    log() {},
  });
  onTestFinished(async () => {
    await channels.stopListening();
    await queue.close();
    await database.close();
    await platform.network.close();
  });
  platform.say({ text: "/help" });
  expect(await afterWaking).toEqual({ isNewer: true });
});
