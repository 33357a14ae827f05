import { previewOf } from "@coppice/protocol";
import { richTextOf, textOfBlocks } from "../markdown/rich-text.ts";
import type { Button, MessageLimit, Outgoing } from "../platform.ts";
import { asCardMarkdown } from "./markup.ts";

export const TEXT_ID = "text";

/** A card holds 30 KB with its frame and buttons. It travels as JSON within JSON, so it is measured that way. */
export const limit: MessageLimit = {
  most: 20_000,
  lengthOf: (markdown) => Buffer.byteLength(JSON.stringify(JSON.stringify(asCardMarkdown(markdown)))),
};

/** A press does not say which thread it is in, so each button carries that. */
function rowOf(buttons: Button[], rootId?: string): object {
  const columns = buttons.map(({ label, data }) => {
    const behaviors = [{ type: "callback", value: { data, rootId } }];
    const button = { tag: "button", text: { tag: "plain_text", content: label }, behaviors };
    return { tag: "column", width: "auto", elements: [button] };
  });
  return { tag: "column_set", flex_mode: "flow", columns };
}

export function cardOf({ markdown, buttons, isDraft = false }: Outgoing, rootId?: string): string {
  // For the list of chats. Feishu does not say whether tags count there.
  const summary = { content: previewOf(textOfBlocks(richTextOf(markdown))).replaceAll("<", "‹") };
  const text = { tag: "markdown", element_id: TEXT_ID, content: asCardMarkdown(markdown) };
  return JSON.stringify({
    schema: "2.0",
    config: { update_multi: true, streaming_mode: isDraft, summary },
    body: { elements: buttons ? [text, rowOf(buttons, rootId)] : [text] },
  });
}
