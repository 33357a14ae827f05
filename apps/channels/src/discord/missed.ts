import { DiscordAPIError, type REST } from "@discordjs/rest";
import { Routes } from "discord-api-types/v10";
import * as z from "zod";
import { Id, Message } from "./events.ts";

const PAGE = 100;
/** Of one channel. On a busy server, nearly all are other people's. */
const MOST_PAGES = 10;
/** An id holds the milliseconds since 2015, above 22 other bits. */
const [EPOCH_MS, TIME_SHIFT] = [1_420_070_400_000, 22n];

const Channel = z.object({ id: Id, last_message_id: Id.nullish() });
type Channel = z.infer<typeof Channel> & { guild_id?: string };
const Threads = z.object({ threads: z.array(Channel) });
const Page = z.array(z.looseObject({ id: Id }));

/** An id lower than that of any message sent from this time on. */
export function idAt(ms: number): string {
  return String(BigInt(ms - EPOCH_MS) << TIME_SHIFT);
}

export function isLater(id: string, other: string): boolean {
  return BigInt(id) > BigInt(other);
}

/** Discord keeps no queue for a bot that is away. This reads the chats' history instead. */
export class MissedMessages {
  /** Why a part could not be read. The rest is still of use. */
  failure?: unknown;

  constructor(
    private readonly rest: REST,
    private readonly after: string,
  ) {}

  /** In these users' private chats and on these servers, oldest first. */
  async read(userIds: string[], guildIds: string[]): Promise<Message[]> {
    const channels = await Promise.all([
      ...userIds.map((id) => this.#orNone(this.#chatWith(id))),
      ...guildIds.map((id) => this.#orNone(this.#channelsOf(id))),
    ]);
    const changed = channels.flat().filter(({ last_message_id: last }) => last && isLater(last, this.after));
    const messages = await Promise.all(changed.map((channel) => this.#orNone(this.#messagesIn(channel))));
    return messages.flat().sort((a, b) => (isLater(a.id, b.id) ? 1 : -1));
  }

  async #chatWith(recipient_id: string): Promise<Channel[]> {
    return [Channel.parse(await this.rest.post(Routes.userChannels(), { body: { recipient_id } }))];
  }

  async #channelsOf(guild_id: string): Promise<Channel[]> {
    const channels = z.array(Channel).parse(await this.rest.get(Routes.guildChannels(guild_id)));
    const { threads } = Threads.parse(await this.rest.get(Routes.guildActiveThreads(guild_id)));
    return [...channels, ...threads].map((channel) => ({ ...channel, guild_id }));
  }

  /** Pages go from the newest message back. Unlike the gateway's messages, these do not name their server. */
  async #messagesIn({ id, guild_id }: Channel): Promise<Message[]> {
    const messages: Message[] = [];
    const query = new URLSearchParams({ limit: String(PAGE) });
    for (let pages = 0; pages < MOST_PAGES; pages++) {
      const page = Page.parse(await this.rest.get(Routes.channelMessages(id), { query }));
      const missed = page.filter((message) => isLater(message.id, this.after));
      messages.push(...missed.flatMap((message) => Message.safeParse({ ...message, guild_id }).data ?? []));
      const oldest = missed[PAGE - 1];
      if (!oldest) break;
      query.set("before", oldest.id);
    }
    return messages;
  }

  /** A server lists also the channels that the bot may not see, so a refusal is no failure. */
  async #orNone<Item>(reading: Promise<Item[]>): Promise<Item[]> {
    try {
      return await reading;
    } catch (error) {
      if (!(error instanceof DiscordAPIError)) this.failure = error;
      return [];
    }
  }
}
