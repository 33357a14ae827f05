import { isPrompt, messageIn, previewOf, textOf } from "@coppice/protocol";
import type { SessionState } from "@coppice/session";

/** A title that was cut from the first prompt may end in the middle of a secret, so it is cut anew from the masked one. */
export function maskedTitle(
  { digest: { title }, entries, runs }: SessionState,
  mask: (text: string) => string,
): string {
  const prompt = messageIn(entries.find(isPrompt));
  const text = prompt ? textOf(prompt) : (runs.values().next().value?.start.queued?.text ?? "");
  const isCut = title.endsWith("…") && previewOf(text, title.length * 2).startsWith(title.slice(0, -1));
  return isCut ? previewOf(mask(text), title.length) : mask(title);
}
