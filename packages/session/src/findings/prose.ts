/** A quotation's own full stop ends the sentence around it too. */
export function withSingleStops(message: string): string {
  return message.replace(/(?<=[.!?。]”)\./g, "");
}

/** Each is cut to a length at which any pattern is quick. */
export function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?;])\s|(?<=[。！？；])|\n/).flatMap((sentence) => sentence.trim().slice(0, 400) || []);
}

const FENCE = /^ {0,8}(?:```|~~~)/;

export function withoutCodeBlocks(text: string): string {
  let isInBlock = false;
  const isProse = (line: string): boolean => {
    const isFence = FENCE.test(line);
    if (isFence) isInBlock = !isInBlock;
    return !isFence && !isInBlock;
  };
  return text.split("\n").filter(isProse).join("\n");
}
