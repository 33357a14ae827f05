import { chatgpt } from "./chatgpt/index.ts";
import { claudeCode } from "./claude-code/claude-code.ts";
import { codex } from "./codex/codex.ts";
import type { Format } from "./format.ts";

/** The formats that can be imported. The first to recognise a file reads it. */
export const FORMATS: Format[] = [chatgpt, claudeCode, codex];
