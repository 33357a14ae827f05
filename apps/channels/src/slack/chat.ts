import type { WebClient } from "@slack/web-api";
import type { Chat } from "../platform.ts";
import { contentOf } from "./blocks.ts";
import { fail } from "./failure.ts";

/** An edit would otherwise look for names in the text. */
const AS_WRITTEN = { parse: "none", link_names: false } as const;
const NOT_UNFOLDED = { unfurl_links: false, unfurl_media: false };

export interface Clients {
  calls: WebClient;
  /** Has more patience. */
  files: WebClient;
}

export interface Place {
  channel: string;
  thread_ts?: string;
}

export function chatAt({ calls, files }: Clients, { channel, thread_ts }: Place): Chat {
  return {
    id: thread_ts ? `${channel}/${thread_ts}` : channel,
    intervalMs: 1000,
    async send(message) {
      const content = { ...contentOf(message), ...AS_WRITTEN, ...NOT_UNFOLDED };
      const { ts } = await calls.chat.postMessage({ channel, thread_ts, ...content }).catch(fail);
      return String(ts);
    },
    async edit(ts, message) {
      await calls.chat.update({ channel, ts, ...contentOf(message), ...AS_WRITTEN }).catch(fail);
    },
    async remove(ts) {
      await calls.chat.delete({ channel, ts }).catch(fail);
    },
    async sendFile(filename, bytes) {
      const upload = { channel_id: channel, filename, file: Buffer.from(bytes) };
      await files.filesUploadV2(thread_ts ? { ...upload, thread_ts } : upload).catch(fail);
    },
  };
}
