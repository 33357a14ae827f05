// A recorded reply keeps its wire form, with its signatures and ids, so that a rerun gets it as it first came. What
// the message holds anyway is replaced by a pointer to its block.
import type { AssistantMessage, Replay, WireProtocol } from "@coppice/protocol";
import { isObject } from "@coppice/protocol";
import * as z from "zod";
import type { Json } from "./wire-format.ts";
import { objectsIn } from "./wire-format.ts";

const Kept = z.object({ id: z.string().optional(), items: z.array(z.custom<Json>(isObject)) });
export type KeptReply = z.infer<typeof Kept>;

const Pointer = z.strictObject({ $block: z.int(), as: z.literal("object").optional() });
const CONTENT_FIELDS = new Set(["text", "thinking", "content", "reasoning", "reasoning_content", "arguments", "input"]);

function originOf(protocol: WireProtocol): string {
  return `recorded ${protocol}`;
}

function textsOf({ content }: AssistantMessage): string[] {
  return content.map((block) => {
    if (block.type === "toolCall") return block.rawArguments ?? JSON.stringify(block.arguments);
    return block.type === "text" ? block.text : block.thinking;
  });
}

function mapFields(value: unknown, change: (value: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapFields(item, change));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [
      name,
      (CONTENT_FIELDS.has(name) ? change(field) : undefined) ?? mapFields(field, change),
    ]),
  );
}

export function keepReply(protocol: WireProtocol, reply: KeptReply, message: AssistantMessage): Replay {
  const texts = textsOf(message);
  const items = mapFields(reply.items, (value) => {
    const index = texts.indexOf(typeof value === "string" ? value : isObject(value) ? JSON.stringify(value) : "\0");
    return index < 0 ? undefined : { $block: index, ...(isObject(value) && { as: "object" }) };
  });
  return { origin: originOf(protocol), data: { id: reply.id, items } };
}

/** Undefined for a reply that was edited, or that came by another protocol. */
export function keptReplyOf(protocol: WireProtocol, message: AssistantMessage): KeptReply | undefined {
  const kept = message.replay?.origin === originOf(protocol) ? Kept.safeParse(message.replay.data).data : undefined;
  if (!kept) return undefined;
  const texts = textsOf(message);
  const items = mapFields(kept.items, (value) => {
    const pointer = Pointer.safeParse(value).data;
    const block = message.content[pointer?.$block ?? -1];
    return pointer && (pointer.as && block?.type === "toolCall" ? block.arguments : (texts[pointer.$block] ?? ""));
  });
  return { id: kept.id, items: objectsIn(items) };
}

/** The ids by which a later request may name this reply, instead of repeating it. */
export function referenceIdsOf({ replay }: AssistantMessage): string[] {
  const kept = replay?.origin === originOf("responses") ? Kept.safeParse(replay.data).data : undefined;
  return [kept?.id, ...(kept?.items ?? []).map(({ id }) => id)].filter((id) => typeof id === "string");
}
