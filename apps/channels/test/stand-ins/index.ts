import { DiscordStandIn } from "./discord.ts";
import { FeishuStandIn } from "./feishu.ts";
import { SlackStandIn } from "./slack.ts";
import type { StandIn } from "./stand-in.ts";
import { TelegramStandIn } from "./telegram.ts";

export const STAND_INS: (new () => StandIn)[] = [TelegramStandIn, SlackStandIn, DiscordStandIn, FeishuStandIn];
