import { mapParts, quotesMemory, SOME_WORKSPACE, withoutPrivateParts } from "@coppice/formats/bundle";
import type { CheckpointStore } from "@coppice/machine";
import { MASK, MEMORY_LEFT_OUT, messageIn, messagesOf, type SessionEntry, textOf } from "@coppice/protocol";
import type { SessionState } from "@coppice/session";
import type { WorkspaceRedactor } from "@coppice/tools";
import { learnFromEntries } from "@coppice/tools/secrets-in-history";
import escapeRegExp from "escape-string-regexp";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { withoutModelAddress } from "./model-address.ts";
import { StoredFiles } from "./stored-files.ts";
import { maskedTitle } from "./title.ts";

/** The places that a text may name, on the server or on the session's machine. */
interface Places {
  workspaces: string[];
  homes: string[];
  /** Where the session's managed workspace lies in a home. */
  belowHome: string;
  /** False while this server knows the machine's home only as the settings have it, such as below `~`. */
  areAllKnown: boolean;
}

const SOME_HOME = "/coppice/home";
/** Coppice's folder on another machine, which is known by its name wherever it lies. */
const REMOTE_HOME = /~?(\/[^\s/"'`:\\]{1,255}){0,20}\/coppice-remote(?![\w-]|\.\w)/g;
const LONGEST_PATH = 1000;
/** A recorder's URL has a port, or a name with a secret in it. A plain /record/ may belong to any other site. */
const RECORDER_ADDRESS = /https?:\/\/[^\s/"']+(:\d+\/record\/|\/record\/[^\s/"']+~)[^\s"']+/g;
/** Longer than any token. */
const SHORTEST_IMAGE = 3000;
/** A finding quotes the start of a long text, and so may end within a secret. */
const CUT_WORD = /(?<!\S)\S{8,}…/g;
const MOST_CHARACTERS_KEPT = 2 ** 21;

function isImage(text: string): boolean {
  return text.length > SHORTEST_IMAGE && !/[^A-Za-z\d+/=]/.test(text.replace(/^data:[\w/+.-]+;base64,/, ""));
}

/** The entries after `count`, starting from the reply before them, since a result is read together with its call. */
function entriesAfter(count: number, entries: readonly SessionEntry[]): SessionEntry[] {
  let start = Math.min(count, entries.length);
  while (start > 0 && messageIn(entries[start])?.role !== "assistant") start--;
  return entries.slice(start);
}

/** Where the end of the text starts to spell the path, or the text's length if it does not. */
function startOfUnfinished(path: string, text: string): number {
  let start = Math.max(0, text.length - path.length);
  while (!path.startsWith(text.slice(start))) start++;
  return start;
}

/** Masks what others see of a session and its sub-agents: secrets, memories, and servers' addresses and paths. */
export class Disclosure {
  readonly files: StoredFiles;
  /** The paths that are replaced, the longest first, since one may lie in another. */
  readonly #paths: string[];
  /** The user has written a secret, so the model may repeat it. */
  hasShownSecret = false;
  readonly #anyPath: RegExp;
  /** The memories, in the form in which requests quote them. */
  readonly #memoryLines = new Set<string>();
  /** By session, how far it has been read. */
  readonly #known = new Map<string, { entryCount: number; files: string }>();
  /** Masked texts by their original. Cached, since each request repeats the history. */
  readonly #masked = new LRUCache<string, string>({
    maxSize: MOST_CHARACTERS_KEPT,
    sizeCalculation: (_, text) => text.length + 50,
    memoMethod: (text) => this.#mask(text),
  });
  readonly #inTurn = pLimit(1);

  constructor(
    readonly redactor: WorkspaceRedactor,
    states: CheckpointStore,
    private readonly places: Places,
  ) {
    this.files = new StoredFiles(states, redactor);
    this.#paths = [...new Set([...places.workspaces, ...places.homes])]
      .filter(({ length }) => length > 1)
      .sort((a, b) => b.length - a.length);
    this.#anyPath = new RegExp(`(?<![\\w.-])(${this.#paths.map(escapeRegExp).join("|")})(?![\\w-]|\\.\\w)`, "g");
  }

  /** Learns what must be hidden from what is new in a session. */
  learn({ id, entries, files }: SessionState): Promise<void> {
    return this.#inTurn(async () => {
      const known = this.#known.get(id);
      const now = {
        entryCount: entries.length,
        files: [files.last?.timestamp, files.last?.state, files.restores.size, files.uploads.length].join(),
      };
      if (known?.entryCount === now.entryCount && known.files === now.files) return;
      if (known?.files !== now.files) await this.files.learnSecrets(files);
      const fresh = entriesAfter(known?.entryCount ?? 0, entries);
      await learnFromEntries(this.redactor, fresh);
      this.#learnMessages(fresh);
      this.#known.set(id, now);
      this.#masked.clear();
    });
  }

  readonly text = (text: string): string => this.#masked.memo(text);

  /** A masked copy of records, events or an answer. */
  of<Value>(value: Value): Value {
    return mapParts(value, this.text, (part) => {
      const isRisky = this.hasShownSecret && "severity" in part;
      return isRisky ? { ...part, message: String(part.message).replace(CUT_WORD, "…") } : withoutPrivateParts(part);
    });
  }

  titleOf(state: SessionState): string {
    return maskedTitle(state, this.text);
  }

  /** Where the end of a text that is still coming may begin a path that is masked. Its length, if nowhere. */
  startOfUnfinishedPath(text: string): number {
    const lastWord = this.places.areAllKnown ? "" : (text.slice(-LONGEST_PATH).split(/\s/).at(-1) ?? "");
    const mayBePath = lastWord.includes("/") && lastWord.length < LONGEST_PATH;
    const starts = this.#paths.map((path) => startOfUnfinished(path, text));
    return Math.min(text.length - (mayBePath ? lastWord.length : 0), ...starts);
  }

  #mask(given: string): string {
    if (isImage(given)) return given;
    let text = given;
    for (const line of this.#memoryLines) text = text.replaceAll(line, MEMORY_LEFT_OUT);
    text = withoutModelAddress(this.redactor.redact(text))
      .replace(RECORDER_ADDRESS, MASK)
      .replace(this.#anyPath, (path) => (this.places.workspaces.includes(path) ? SOME_WORKSPACE : SOME_HOME));
    if (!text.includes("/coppice-remote")) return text;
    return text.replace(REMOTE_HOME, SOME_HOME).replaceAll(SOME_HOME + this.places.belowHome, SOME_WORKSPACE);
  }

  #learnMessages(entries: readonly SessionEntry[]): void {
    for (const message of messagesOf(entries)) {
      if (message.role === "user") {
        for (const { id, text } of message.memories ?? []) this.#memoryLines.add(`${id}: ${JSON.stringify(text)}`);
        this.hasShownSecret ||= this.redactor.find(textOf(message)).length > 0;
      } else if (message.role === "toolResult" && quotesMemory(message.toolName)) {
        for (const line of textOf(message).split("\n")) if (line.includes('"')) this.#memoryLines.add(line);
      }
    }
  }
}
