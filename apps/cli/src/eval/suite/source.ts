import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { MAX_BODY_BYTES, messageOf, systemCodeOf } from "@coppice/protocol";
import { decodeText } from "@coppice/tools/decode-text";
import { isAlias, isMap, isNode, isPair, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import { checkStructure, isTooLong } from "./yaml-limits.ts";

export type Path = readonly PropertyKey[];

/** A value from a file. `placeOf` gives `file:line` of a part of it, or of the nearest part that is there. */
export interface Source {
  value: unknown;
  placeOf(path: Path): string;
}

/** All other fields hold text, where 007 and 1.50 stay as they were written. */
const NOT_TEXT = /^(not|repeats|concurrency|timeout|temperature|plan|judge|external|max(Cost|Tokens|Turns|RunTokens))$/;

/** What comes with pasted text, and of which the parser says something else. */
const SLIPS = [
  [/^\s*```/, "remove the lines of ``` around it"],
  [/^\s*\/[/*]/, "a comment must begin with #"],
  [/^\s*\u00a0|[:-]\u00a0/, "it has a no-break space, where a plain one is needed"],
] as const;

export function readBytes(file: string): Buffer {
  try {
    if (statSync(file).size > MAX_BODY_BYTES) throw new Error(`it is over ${MAX_BODY_BYTES / 2 ** 20} MiB. Split it`);
    return readFileSync(file);
  } catch (error) {
    throw new Error(`Cannot read ${file}: ${systemCodeOf(error) === "ENOENT" ? "no such file" : messageOf(error)}.`);
  }
}

export function decoded(bytes: Buffer): string {
  return decodeText(bytes, isUtf8(bytes) ? "utf-8" : "windows-1252");
}

/** Reads YAML, and so JSON too. `text` begins at `firstLine` of the file. */
export function parseSource(text: string, file: string, firstLine = 1): Source {
  const lineCounter = new LineCounter();
  if (isTooLong(text)) throw new Error(`${file}:${firstLine}: it holds more values than an experiment may. Split it`);
  // The library's own check for repeated keys compares each with every other.
  const options = { lineCounter, prettyErrors: false, stringKeys: true, merge: true, uniqueKeys: false };
  const document = parseDocument(text, options);
  const at = (offset = 0): string => `${file}:${firstLine - 1 + Math.max(1, lineCounter.linePos(offset).line)}`;
  const [problem] = [...document.errors, ...document.warnings];
  if (problem?.code === "MULTIPLE_DOCS") throw new Error(`${at(problem.pos[0])}: a second document begins here`);
  if (problem?.code === "RESOURCE_EXHAUSTION") throw new Error(`${at(problem.pos[0])}: it is nested too deep`);
  if (problem) {
    const line = text.split("\n")[lineCounter.linePos(problem.pos[0]).line - 1] ?? "";
    const slip = SLIPS.find(([sign]) => sign.test(line))?.[1];
    throw new Error(`${at(problem.pos[0])}: ${slip ?? problem.message}`);
  }
  checkStructure(document, at);
  visit(document, {
    Scalar(role, node, parents) {
      if (role === "key" || node.value === null || typeof node.value === "string") return;
      const [field = "", outer] = parents
        .filter(isPair)
        .map(({ key }) => String(key))
        .reverse();
      if (outer === "files" || !NOT_TEXT.test(field)) node.value = node.source;
    },
  });
  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: -1 });
  } catch (error) {
    throw new Error(`${at()}: ${messageOf(error)}`);
  }
  return {
    value,
    placeOf(path) {
      let node: unknown = document.contents;
      let offset = document.contents?.range[0];
      for (const step of path) {
        if (isAlias(node)) node = node.resolve(document);
        const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
        node = isSeq(node) ? node.items[Number(step)] : pair?.value;
        const start = pair?.key ?? node;
        if (isNode(start)) offset = start.range?.[0];
      }
      return at(offset);
    },
  };
}
