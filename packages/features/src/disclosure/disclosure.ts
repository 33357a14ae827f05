import { mapParts, quotesMemory, SOME_WORKSPACE, withoutPrivateParts } from "@coppice/formats/bundle";
import type { CheckpointStore } from "@coppice/machine";
import { isPrompt, MASK, MEMORY_LEFT_OUT, messagesOf, previewOf, type SessionEntry, textOf } from "@coppice/protocol";
import type { SessionState } from "@coppice/session";
import type { WorkspaceRedactor } from "@coppice/tools";
import { learnFromEntries } from "@coppice/tools/secrets-in-history";
import escapeRegExp from "escape-string-regexp";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { StoredFiles } from "./stored-files.ts";

/** The places on the server that a text may name. */
interface Places {
  workspace: string;
  home: string;
}

const SOME_HOME = "/coppice/home";
const RECORDER_ADDRESS = /https?:\/\/[^\s/"']+:\d+\/record\/[^\s"']+/g;
/** Longer than any token, such as an image. */
const SHORTEST_OPAQUE = 3000;
/** A call and its result are read together, also if they were written apart. */
const ENTRIES_READ_AGAIN = 100;
const MOST_CHARACTERS_KEPT = 2 ** 21;

/** What others may see of a session and its sub-agents: no secret, memory, recorder's address or path on the server. */
export class Disclosure {
  readonly files: StoredFiles;
  /** The paths that are replaced, the workspace first, since it may lie in the home. */
  readonly paths: string[];
  /** The user has written a secret, so the model may repeat it. */
  hasShownSecret = false;
  readonly #anyPath: RegExp;
  /** As requests quote them. */
  readonly #memoryLines = new Set<string>();
  /** By session, how far it has been read. */
  readonly #known = new Map<string, { entryCount: number; files: string }>();
  /** By text. Each request repeats the history. */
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
    this.paths = [places.workspace, places.home].filter(({ length }) => length > 1);
    this.#anyPath = new RegExp(`(?<![\\w.-])(${this.paths.map(escapeRegExp).join("|")})(?![\\w-]|\\.\\w)`, "g");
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
      const fresh = entries.slice(Math.max(0, (known?.entryCount ?? 0) - ENTRIES_READ_AGAIN));
      await learnFromEntries(this.redactor, fresh);
      this.#learnMessages(fresh);
      this.#known.set(id, now);
      this.#masked.clear();
    });
  }

  readonly text = (text: string): string => this.#masked.memo(text);

  /** A copy of records, events or an answer. */
  of<Value>(value: Value): Value {
    return mapParts(value, this.text, withoutPrivateParts);
  }

  /** A title that was cut from the first prompt may end in the middle of a secret. */
  titleOf({ digest: { title }, entries }: SessionState): string {
    const [prompt] = messagesOf([entries.find(isPrompt) ?? []].flat());
    const text = prompt ? textOf(prompt) : "";
    const start = title.replace(/…$/, "");
    const isCut = start !== title && previewOf(text, title.length * 2).startsWith(start);
    return isCut ? previewOf(this.text(text), title.length) : this.text(title);
  }

  #mask(given: string): string {
    if (given.length > SHORTEST_OPAQUE && !/[^\w+/=:;,.-]/.test(given)) return given;
    let text = given;
    for (const line of this.#memoryLines) text = text.replaceAll(line, MEMORY_LEFT_OUT);
    return this.redactor
      .redact(text)
      .replace(RECORDER_ADDRESS, MASK)
      .replace(this.#anyPath, (path) => (path === this.places.workspace ? SOME_WORKSPACE : SOME_HOME));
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
