import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf, parseJson } from "@coppice/protocol";
import writeAtomically from "write-file-atomic";
import * as z from "zod";
import { Recent } from "./recent.ts";

const Stored = z.object({
  /** Those that were acted on. The server knows a repeated prompt, but no repeated command or file. */
  messages: z.array(z.string()),
  /** Those that a chat has left for a new one. It must not fall back into one when the new one is deleted. */
  leftSessions: z.array(z.string()),
});
type Stored = z.infer<typeof Stored>;

/** What a platform's chats remember across a restart. Without its file, they work all the same. */
export class Memory {
  readonly #lists: Record<keyof Stored, Recent>;

  private constructor(
    private readonly file: string,
    private readonly report: (problem: string) => void,
    stored?: Stored,
  ) {
    this.#lists = { messages: new Recent(stored?.messages), leftSessions: new Recent(stored?.leftSessions) };
  }

  static async open(file: string, report: (problem: string) => void): Promise<Memory> {
    const text = await readFile(file, "utf8").catch(() => "");
    return new Memory(file, report, Stored.safeParse(parseJson(text)).data);
  }

  has(list: keyof Stored, id: string): boolean {
    return this.#lists[list].has(id);
  }

  /** Never rejects. */
  async add(list: keyof Stored, id: string): Promise<void> {
    const { messages, leftSessions } = this.#lists;
    this.#lists[list].add(id);
    try {
      await mkdir(dirname(this.file), { recursive: true });
      await writeAtomically(this.file, JSON.stringify({ messages: [...messages], leftSessions: [...leftSessions] }));
    } catch (error) {
      this.report(`Could not write ${this.file}. ${messageOf(error)}`);
    }
  }
}
