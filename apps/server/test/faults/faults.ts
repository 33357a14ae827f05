import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Product } from "@coppice/testing";

export interface Fault {
  strike(product: Product): void;
  /** Once the work has ended, and before it is mended. */
  settle?(product: Product): Promise<void>;
  mend(product: Product): Promise<void>;
  /** For a fault that the server must outlive: what each failure has to name. */
  cause?: RegExp;
}

export const SMALL_DISK_BYTES = 32 * 2 ** 20;

function signal(name: NodeJS.Signals, exitCode: number | null): Fault {
  return {
    strike: ({ server }) => void server?.process.kill(name),
    async mend(product) {
      assert.deepEqual([await product.server?.exitCode, product.server?.stderr], [exitCode, ""]);
      await product.serve();
    },
  };
}

/** Else the work would be over before the fault is in place. */
function withServerPaused(strike: Fault["strike"]): Fault["strike"] {
  return (product) => {
    product.server?.process.kill("SIGSTOP");
    strike(product);
    product.server?.process.kill("SIGCONT");
  };
}

const fullDisk: Fault = {
  cause: /the disk is full/,
  strike: withServerPaused(({ scratch }) => {
    const { blocks, bsize } = statfsSync(scratch);
    assert(blocks * bsize <= SMALL_DISK_BYTES, "Only a small disk that was made for it is filled.");
    const fill = () => writeFileSync(join(scratch, "filler"), Buffer.allocUnsafe(SMALL_DISK_BYTES));
    assert.throws(fill, { code: "ENOSPC" });
  }),
  mend: async ({ scratch }) => rmSync(join(scratch, "filler")),
};

const startOnFullDisk: Fault = {
  cause: /^Cannot reach/,
  strike: ({ server }) => void server?.process.kill("SIGKILL"),
  async settle(product) {
    await product.server?.exitCode;
    // The file that the new server would free first.
    rmSync(join(product.home, "sessions/.server.url"), { force: true });
    fullDisk.strike(product);
    await product.serve();
  },
  mend: fullDisk.mend,
};

function chmodAll(mode: string, folder: string): void {
  // Its status is not looked at, since a file may go meanwhile.
  spawnSync("chmod", ["-Rf", mode, folder]);
}

const readOnly: Fault = {
  cause: /permission (is )?denied/,
  strike: withServerPaused(({ home }) => chmodAll("a-w", home)),
  mend: async ({ home }) => chmodAll("u+w", home),
};

export const FAULTS = {
  kill: signal("SIGKILL", null),
  term: signal("SIGTERM", 0),
  "full-disk": fullDisk,
  "start-on-full-disk": startOnFullDisk,
  "read-only": readOnly,
};
