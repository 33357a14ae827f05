import type { REST } from "@discordjs/rest";
import {
  type APIButtonComponent,
  ButtonStyle,
  ComponentType,
  MessageFlags,
  type RESTPatchAPIChannelMessageJSONBody,
  Routes,
} from "discord-api-types/v10";
import * as z from "zod";
import type { Button, Chat, Outgoing } from "../platform.ts";
import { fail } from "./failure.ts";
import { asMarkup } from "./markup.ts";

const Sent = z.object({ id: z.string() });

export interface Clients {
  calls: REST;
  /** Has more patience. */
  files: REST;
}

function componentOf({ label, data }: Button): APIButtonComponent {
  return { type: ComponentType.Button, style: ButtonStyle.Secondary, label, custom_id: data };
}

/** An edit that does not say so again would mention all whom its text names. */
function bodyOf({ markdown, buttons }: Outgoing): RESTPatchAPIChannelMessageJSONBody {
  return {
    content: asMarkup(markdown),
    allowed_mentions: { parse: [] },
    flags: MessageFlags.SuppressEmbeds,
    components: buttons ? [{ type: ComponentType.ActionRow, components: buttons.map(componentOf) }] : [],
  };
}

/** A thread is a channel of its own. */
export function chatAt({ calls, files }: Clients, channelId: string): Chat {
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
