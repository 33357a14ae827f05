import { checksOn, until } from "./checks.ts";
import { describePlatform } from "./common-suite.ts";
import { DiscordStandIn } from "./stand-ins/discord.ts";

describePlatform(DiscordStandIn);

const check = checksOn(DiscordStandIn);

check("a token that is reset while connected is reported, and the server goes on", {}, async (t) => {
  await t.logs("Connected as coppice");
  t.platform.socket.close(4004);
  await t.logs("does not accept DISCORD_BOT_TOKEN");
  t.expect(await t.sessions()).toEqual([]);
});

check("an outage through several of the SDK's attempts is reported once, and mended", {}, async (t) => {
  await t.logs("Connected as coppice");
  t.platform.network.isDown = true;
  t.platform.network.cut();
  await t.logs("No connection");
  await until(() => t.expect(t.platform.network.turnedAway).toBeGreaterThan(3));
  t.platform.network.isDown = false;
  // The SDK has given up its session by now, so Discord would not deliver what is said before it is back.
  const reports = () => t.product.server.stderr.match(/No connection|Connected/g);
  await until(() => t.expect(reports()).toEqual(["Connected", "No connection", "Connected"]));
  t.platform.say({ text: "go" });
  await t.shows("ok");
});
