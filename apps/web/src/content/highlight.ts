import { createLowlight } from "lowlight";
import type { ReactNode } from "react";
import { drawTree } from "./elements.ts";
import { languageOf } from "./languages.ts";

export type Highlighter = (code: string) => ReactNode;

const lowlight = createLowlight();

async function register(name: string): Promise<void> {
  const language = languageOf(name);
  const grammar = await language?.load();
  if (language && grammar && !lowlight.registered(name)) lowlight.register(language.names[0], grammar.default);
}

/** `name` is a language's name or a file ending. An unknown one has no highlighter. */
export async function loadHighlighter(name: string): Promise<Highlighter | undefined> {
  const language = languageOf(name);
  if (!language) return undefined;
  await Promise.all([name, ...(language.embeds ?? [])].map(register));
  return (code) => drawTree(lowlight.highlight(name, code));
}
