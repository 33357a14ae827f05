import { hash } from "node:crypto";
import type { ModelRequest } from "@coppice/agent";
import type { AgentMessage, Image, Text } from "@coppice/protocol";
import { causeOf } from "./classify.ts";
import type { Failure } from "./failure.ts";

const NOTE: Text = { type: "text", text: "(An image was here. It is left out, because this model cannot take it.)" };
const OF_IMAGES = /image|vision|multi.?modal/i;

const keyOf = ({ data }: Image): string => hash("sha256", data, "base64");

export function imagesIn({ messages }: ModelRequest): Image[] {
  return messages.flatMap(({ content }) => content.filter((block) => block.type === "image"));
}

/** Servers refuse images in all kinds of words, some of which name no image. llama.cpp does so with a 500. */
export function mayBeAboutImages(failure: Failure): boolean {
  const cause = causeOf(failure);
  if (cause === "request" || cause === "address") return true;
  return (cause === "busy" || cause === "unknown_model") && OF_IMAGES.test(failure.message);
}

/** Each image is remembered by itself, since a model that refuses a damaged or huge one may take the next. */
export class RefusedImages {
  readonly #keys = new Set<string>();

  add(images: readonly Image[]): void {
    for (const image of images) this.#keys.add(keyOf(image));
  }

  /** The request with a note in place of each image that was refused, and of each in `more`. */
  leaveOut(request: ModelRequest, more: readonly Image[] = []): ModelRequest {
    if (this.#keys.size === 0 && more.length === 0) return request;
    const isLeftOut = (block: Text | Image): boolean =>
      block.type === "image" && (more.includes(block) || this.#keys.has(keyOf(block)));
    const messages = request.messages.map(
      (message): AgentMessage =>
        message.role === "assistant"
          ? message
          : { ...message, content: message.content.map((block) => (isLeftOut(block) ? NOTE : block)) },
    );
    return { ...request, messages };
  }
}
