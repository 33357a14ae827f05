import { randomUUID } from "node:crypto";
import { mkdir, open, rm } from "node:fs/promises";
import { join } from "node:path";
import { CoppiceError, MAX_UPLOAD_BYTES, writing } from "@coppice/protocol";

const ADVICE = "Split it, or start a session in the folder that holds it.";

export function refuseIfTooLarge(size: number, advice = ADVICE): void {
  if (size <= MAX_UPLOAD_BYTES) return;
  throw new CoppiceError("too_large", `The file is over the limit of ${MAX_UPLOAD_BYTES / 2 ** 30} GiB. ${advice}`);
}

/** Uploads on their way in. They wait outside the workspace, so that no tool and no scan meets half a file. */
export class UploadDrafts {
  /** Drafts that a crash left behind are removed at the next start. */
  readonly #cleared: Promise<void>;

  constructor(private readonly folder: string) {
    this.#cleared = rm(folder, { recursive: true, force: true }).catch(() => undefined);
  }

  /** Gives `work` an empty folder, which is gone afterwards. */
  async inFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
    await this.#cleared;
    const folder = join(this.folder, randomUUID());
    await writing(this.folder, () => mkdir(folder, { recursive: true }));
    try {
      return await work(folder);
    } finally {
      await rm(folder, { recursive: true, force: true }).catch(() => undefined);
    }
  }
}

/** Writes the bytes to a new file as they come. One that is only read and thrown away needs no `sync`. */
export async function receive(
  bytes: AsyncIterable<Uint8Array>,
  path: string,
  { advice = ADVICE, sync = true } = {},
): Promise<void> {
  const file = await writing(path, () => open(path, "wx"));
  try {
    let size = 0;
    for await (const chunk of bytes) {
      size += chunk.length;
      refuseIfTooLarge(size, advice);
      await writing(path, () => file.writeFile(chunk));
    }
    if (sync) await writing(path, () => file.sync());
  } finally {
    await file.close();
  }
}
