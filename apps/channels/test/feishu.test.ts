import { calling, pausing } from "@coppice/testing";
import { checksOn, until } from "./checks.ts";
import { describePlatform } from "./common-suite.ts";
import { BOT_MENTION, FeishuStandIn } from "./stand-ins/feishu.ts";

describePlatform(FeishuStandIn);

const check = checksOn(FeishuStandIn);

check("a card streams until its answer ends, and outlasts the streaming and the access token", {}, async (t) => {
  const cards = () => [...t.platform.cards.values()].map(({ card }) => card.config);
  const growing = (meanwhile) => async (reply) => {
    reply.text("One");
    await until(() => t.expect(t.platform.textsIn()).toContain("One"));
    meanwhile();
    reply.text(" two");
    await until(() => t.expect(t.platform.textsIn()).toContain("One two"));
    reply.text(" three");
    reply.finish();
  };
  const timeOut = () => {
    cards()[0].streaming_mode = false;
    t.platform.accessToken = "t-second";
  };
  const last = pausing("Half", " and whole");
  t.model.script(growing(timeOut), last.step);
  t.platform.say({ text: "go" });
  await t.shows("One two three");
  t.platform.say({ text: "again" });
  await t.shows("Half");
  t.expect(cards().map((config) => config.streaming_mode)).toEqual([false, true]);
  last.resume();
  await t.shows("Half and whole");
  await until(() => t.expect(cards()[1].streaming_mode).toBe(false));
  t.expect(t.platform.calls.filter(({ kind }) => kind === "remove")).toEqual([]);
});

const asking = { options: () => ({ env: { COPPICE_PERMISSIONS: "ask" } }) };
check("a rich message that names the bot in a group starts a thread, whose buttons work", asking, async (t) => {
  const { platform, expect } = t;
  t.model.script(calling({ name: "write_file", args: { path: "a.txt", content: "a" } }), "Saved.");
  platform.say({ text: "!help", chat: "thread", from: platform.stranger });
  platform.deliver({ chat_type: "group" }, { text: "not for the bot" });
  platform.stored.set("img_1", { name: "", content: "pixels" });
  const mentions = [BOT_MENTION, { key: "@_user_2", name: "Ops", id: { open_id: "ou_ops" } }];
  const [toBot, toOps] = mentions.map(({ key }) => ({ tag: "at", user_id: key }));
  const content = [
    [toBot, { tag: "text", text: " ask " }, toOps, { tag: "a", text: " here", href: "https://a.example" }],
    [{ tag: "code_block", language: "PYTHON", text: "if a:\n    b\n" }],
    [{ tag: "img", image_key: "img_1" }],
  ];
  platform.deliver({ message_id: "om_1", chat_type: "group", message_type: "post", mentions }, { title: "", content });
  await t.shows("Allow write_file?", "thread");
  const [id, { buttons }] = [...platform.messages].find(([, { buttons }]) => buttons.length);
  expect(await platform.press(id, buttons[0].data, platform.owner)).toBe("Allowed.");
  await t.shows("Saved.", "thread");
  expect(String(t.prompts()[0])).toMatch(
    /photo\.jpg.*ask @Ops here \(https:\/\/a\.example\)\n```python\nif a:\n {4}b\n```$/s,
  );
  expect(await t.sessions()).toHaveLength(1);

  platform.deliver({ message_type: "sticker" }, { file_key: "sticker_1" });
  platform.deliver({ message_type: "file" }, { file_key: "file_lost", file_name: "lost.csv" });
  await t.shows("I cannot read a sticker");
  await t.shows("I could not fetch lost.csv");
});

check(
  "a wrong secret is named, with the way to Lark",
  { options: () => ({ env: { FEISHU_APP_SECRET: "wrong" } }) },
  (t) => t.logs('FEISHU_APP_SECRET. For Lark, set channels.feishu.apiUrl to "https://open.larksuite.com"'),
);
