// The options of the agent's question, where they are shown and picked as text.

export function numbered(options: readonly string[] = []): string[] {
  return options.map((option, index) => `${index + 1}. ${option}`);
}

/** A number picks its option, unless it is an option itself. Anything else is the answer as it was typed. */
export function typedAnswer(typed: string, options: readonly string[] = []): string {
  const text = typed.trim();
  return /^\d+$/.test(text) && !options.includes(text) ? (options[Number(text) - 1] ?? text) : text;
}
