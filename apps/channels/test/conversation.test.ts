import { calling, pausing } from "@coppice/testing";
import { checksOn } from "./checks.ts";
import { TelegramStandIn } from "./stand-ins/telegram.ts";

// These do not depend on the platform, so one stands for all.
const check = checksOn(TelegramStandIn);
const withEnv = (env) => ({ options: () => ({ env }) });

check("when its session is deleted on the page, a chat does not fall back into the one it left", {}, async (t) => {
  t.model.script("first answer", "second answer", "third answer");
  t.platform.say({ text: "first" });
  await t.shows("first answer");
  t.platform.say({ text: "/new" });
  t.platform.say({ text: "second" });
  await t.shows("second answer");
  await t.product.kill("SIGTERM");
  await t.product.serve();
  const { id } = (await t.sessions()).find(({ title }) => title === "second");
  await t.product.client.call("deleteSession", { id });
  t.platform.say({ text: "third" });
  await t.shows("third answer");
  t.expect(t.prompts()).toEqual([["first"], ["second"], ["third"]]);
});

check("a new session does not hold a file that was sent before it", {}, async (t) => {
  t.platform.say({ text: "", file: { name: "wrong.txt", content: "x" } });
  t.platform.say({ text: "/new" });
  t.platform.say({ text: "go" });
  await t.shows("ok");
  t.expect(t.prompts()).toEqual([["go"]]);
});

check("a message right behind a stop starts a run of its own", {}, async (t) => {
  t.model.script(pausing("Half").step, "Anew");
  t.platform.say({ text: "go" });
  await t.shows("Half");
  t.platform.say({ text: "/stop" });
  t.platform.say({ text: "this instead" });
  await t.shows("Anew");
  t.expect(t.platform.textsIn()).toEqual(["Half", "Stopped.", "Anew"]);
});

check("a message to a run that waits for a button is told so", withEnv({ COPPICE_PERMISSIONS: "ask" }), async (t) => {
  t.model.script(calling({ name: "write_file", args: { path: "a.txt", content: "a" } }));
  t.platform.say({ text: "go" });
  await t.shows("Always covers every call of write_file, in this session.");
  t.platform.say({ text: "yes" });
  await t.shows("once you have pressed Allow or Deny");
});

const guarded = { COPPICE_TOKEN: "a-token-that-is-long-enough", COPPICE_HOST: "0.0.0.0" };
check("a server that has a token and listens on every address answers too", withEnv(guarded), (t) => {
  t.platform.say({ text: "go" });
  return t.shows("ok");
});

const damaged = { options: () => ({ home: { "sessions/.documents/channels": "a file in the folder's place" } }) };
check("a memory that cannot be written is reported, and the chat goes on", damaged, async (t) => {
  t.platform.say({ text: "go" });
  await t.logs("Could not write");
  await t.shows("ok");
});
