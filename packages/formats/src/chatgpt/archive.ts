import { posix } from "node:path";
import { buffer } from "node:stream/consumers";
import { CoppiceError, IMAGE_TYPES, MAX_UPLOAD_BYTES, messageOf } from "@coppice/protocol";
import { filetypemime } from "magic-bytes.js";
import { type Entry, openPromise, type ZipFile } from "yauzl";
import { CONVERSATION_BYTES } from "../imports/memory-budget.ts";
import type { ImageFinder } from "./entries.ts";
import type { ConversationFile } from "./import.ts";

const CONVERSATIONS = /^conversations(-\d+)?\.json$/;
/** An asset's file is named by its id, and then by anything. */
const ASSET_ID = /^file[-_][a-z0-9]+/i;
const MAX_IMAGE_BYTES = 20 * 2 ** 20;
const MAX_CONVERSATION_IMAGE_BYTES = 128 * 2 ** 20;

/** An export's zip. Nothing is unpacked to disk, and yauzl fails an entry as soon as it outgrows its stated size. */
export class Archive {
  readonly files: ConversationFile[] = [];
  readonly #assets = new Map<string, Entry>();
  #unpackedBytes = 0;

  private constructor(private readonly zip: ZipFile) {}

  static async open(path: string): Promise<Archive> {
    let archive: Archive | undefined;
    try {
      // Names are not decoded, since an odd one would fail the whole zip. They are never used as paths.
      archive = new Archive(await openPromise(path, { autoClose: false, decodeStrings: false }));
      await archive.#list();
      return archive;
    } catch (error) {
      archive?.close();
      if (error instanceof CoppiceError) throw error;
      throw new CoppiceError("invalid_request", `The zip is damaged. Download it again. (${messageOf(error)})`);
    }
  }

  close(): void {
    this.zip.close();
  }

  async #list(): Promise<void> {
    for await (const entry of this.zip.eachEntry()) {
      const name = posix.basename(entry.fileNameRaw.toString().replaceAll("\\", "/"));
      const assetId = name.match(ASSET_ID)?.[0];
      if (assetId) this.#assets.set(assetId, entry);
      if (!CONVERSATIONS.test(name)) continue;
      this.#count(entry);
      this.files.push({ name, open: () => this.zip.openReadStreamPromise(entry), images: () => this.#imageFinder() });
    }
    this.files.sort((a, b) => a.name.localeCompare(b.name));
    if (this.files.length) return;
    throw new CoppiceError(
      "unknown_format",
      "The zip holds no conversations.json, so it is no ChatGPT export. Unpack any other zip, and import its files.",
    );
  }

  #count({ uncompressedSize }: Entry): void {
    this.#unpackedBytes += uncompressedSize;
    if (this.#unpackedBytes <= MAX_UPLOAD_BYTES) return;
    throw new CoppiceError(
      "too_large",
      `The zip unpacks to more than ${MAX_UPLOAD_BYTES / 2 ** 30} GiB. Unpack it, and import its conversation files one by one.`,
    );
  }

  #imageFinder(): ImageFinder {
    // Images are held in base64, and beside the conversation's text.
    let room = Math.min(MAX_CONVERSATION_IMAGE_BYTES, CONVERSATION_BYTES / 2);
    return async (pointer) => {
      const entry = this.#assets.get(posix.basename(pointer));
      if (!entry || entry.uncompressedSize > Math.min(room, MAX_IMAGE_BYTES)) return undefined;
      room -= entry.uncompressedSize;
      this.#count(entry);
      // A damaged image is reported as left out, and its conversation still comes in.
      const bytes = await this.zip
        .openReadStreamPromise(entry)
        .then(buffer)
        .catch(() => Buffer.alloc(0));
      const mimeType = IMAGE_TYPES.find((type) => filetypemime(bytes).includes(type));
      return mimeType && { type: "image", mimeType, data: bytes.toString("base64") };
    };
  }
}
