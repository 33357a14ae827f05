import type { FileTracker, Folder } from "@coppice/machine";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { leadsOfMasks, type SecretFinder } from "../files/masks.ts";
import type { Secret } from "./known-values.ts";
import { mapTexts, Redactor } from "./redactor.ts";
import { isSecretFile, SECRET_FILE, secretsIn } from "./secret-files.ts";
import { findShapes } from "./shapes.ts";

const MAX_FILE_BYTES = 2 ** 20;

/** Masks one workspace's secrets, and tokens by their shapes. It forgets none, so a file that has gone still counts. */
export class WorkspaceRedactor extends Redactor implements SecretFinder {
  readonly #leads = new Set<string>();
  #files?: FileTracker;
  #lastSearch: Promise<void> = Promise.resolve();
  #nextSearch?: Promise<void>;

  constructor(inherited: Redactor[]) {
    super(inherited, findShapes);
  }

  /** Resolves after a search that began after this call. Calls that wait together share one. */
  refresh(workspace: Folder): Promise<void> {
    const search = async (): Promise<void> => {
      this.#nextSearch = undefined;
      this.#files ??= workspace.track(SECRET_FILE, MAX_FILE_BYTES);
      for await (const { path, bytes } of this.#files.changed(workspace))
        this.learn(secretsIn(path, legacyHookDecode(bytes)));
    };
    this.#nextSearch ??= this.#lastSearch.then(search, search);
    this.#lastSearch = this.#nextSearch;
    return this.#nextSearch;
  }

  /** For a file that searches may pass over, such as one in `node_modules`. */
  async learnFile(workspace: Folder, path: string): Promise<void> {
    if (!isSecretFile(path)) return;
    const file = await workspace.resolveExactly(path, "read").catch(() => undefined);
    const bytes = await file?.read(MAX_FILE_BYTES).catch(() => undefined);
    if (bytes) this.learn(secretsIn(path, legacyHookDecode(bytes)));
  }

  /** For a secret file from a checkpoint, in any encoding. */
  learnBytes(path: string, bytes: Uint8Array): void {
    this.learn(secretsIn(path, legacyHookDecode(bytes)));
  }

  /** For a file that is on no disk. Says whether it is one that holds secrets. */
  learnIfSecret(path: string, text: string): boolean {
    if (isSecretFile(path)) this.learn(secretsIn(path, text));
    return isSecretFile(path);
  }

  /** A diff of a secret file shows values that the file on disk may not have. */
  learnDiff(path: string, diff: string): void {
    if (isSecretFile(path)) this.learn(secretsIn(path, diff.replace(/^[-+ ]\uFEFF?/gm, "")));
  }

  override learn(secrets: Secret[]): void {
    super.learn(secrets);
    for (const { name } of secrets) if (name) this.#leads.add(name);
  }

  /** Like `redactAll`, for what the model will read and may write back. It also says whether anything was masked. */
  redactForModel<Value>(value: Value): { value: Value; isMasked: boolean } {
    let isMasked = false;
    const redact = (text: string): string => {
      const result = this.redact(text);
      if (result === text) return text;
      isMasked = true;
      for (const lead of leadsOfMasks(result)) this.#leads.add(lead);
      return result;
    };
    return { value: mapTexts(value, redact), isMasked };
  }

  standsBeforeSecret(lead: string): boolean {
    return this.#leads.has(lead);
  }
}
