import { DiscordAPIError, HTTPError, RateLimitError, type REST } from "@discordjs/rest";
import {
  type APIButtonComponent,
  ButtonStyle,
  ComponentType,
  MessageFlags,
  RESTJSONErrorCodes,
  type RESTPatchAPIChannelMessageJSONBody,
  Routes,
} from "discord-api-types/v10";
import * as z from "zod";
import type { Clients } from "../platform.ts";
import { type Button, type Chat, type Outgoing, PlatformError, rowsOf, unreachable } from "../platform.ts";
import { asMarkup } from "./markup.ts";

export function wrongToken(): PlatformError {
  return new PlatformError("refused", "Discord does not accept DISCORD_BOT_TOKEN.");
}

export function fail(error: unknown): never {
  if (error instanceof RateLimitError) {
    throw new PlatformError("rate_limited", "Discord asks to wait.", Math.max(error.retryAfter, error.timeToReset));
  }
  if (error instanceof HTTPError) throw new PlatformError("transient", `Discord answered with status ${error.status}.`);
  if (!(error instanceof DiscordAPIError)) throw unreachable(error);
  if (error.status === 401) throw wrongToken();
  const kind = error.code === RESTJSONErrorCodes.UnknownMessage ? "gone" : "refused";
  throw new PlatformError(kind, `Discord says: ${error.message}.`);
}

const MOST_IN_ROW = 5;
const Sent = z.object({ id: z.string() });

function componentOf({ label, data }: Button): APIButtonComponent {
  return { type: ComponentType.Button, style: ButtonStyle.Secondary, label, custom_id: data };
}

/** Edits need `allowed_mentions` too, or they would ping everyone that the text names. */
function bodyOf({ markdown, buttons = [] }: Outgoing): RESTPatchAPIChannelMessageJSONBody {
  return {
    content: asMarkup(markdown),
    allowed_mentions: { parse: [] },
    flags: MessageFlags.SuppressEmbeds,
    components: rowsOf(buttons, MOST_IN_ROW).map((row) => ({
      type: ComponentType.ActionRow,
      components: row.map(componentOf),
    })),
  };
}

/** A thread is a channel of its own. */
export function chatAt({ calls, files }: Clients<REST>, channelId: string): Chat {
  return {
    id: channelId,
    intervalMs: 1000,
    async send(message) {
      const flags = MessageFlags.SuppressEmbeds | (message.isQuiet ? MessageFlags.SuppressNotifications : 0);
      const body = { ...bodyOf(message), flags };
      return Sent.parse(await calls.post(Routes.channelMessages(channelId), { body }).catch(fail)).id;
    },
    async edit(id, message) {
      await calls.patch(Routes.channelMessage(channelId, id), { body: bodyOf(message) }).catch(fail);
    },
    async remove(id) {
      await calls.delete(Routes.channelMessage(channelId, id)).catch(fail);
    },
    async sendFile(name, data) {
      await files.post(Routes.channelMessages(channelId), { files: [{ name, data }] }).catch(fail);
    },
    async showTyping() {
      await calls.post(Routes.channelTyping(channelId)).catch(fail);
    },
  };
}
