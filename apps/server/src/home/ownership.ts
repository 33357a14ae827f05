import { closeSync, existsSync, mkdirSync, openSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { writing } from "@coppice/protocol";
import * as z from "zod";
import type { Home } from "./home.ts";

const RETRY_MS = 1000;

export interface Ownership {
  /** Leaves the server's URL in the home, for other commands to find. On a full disk it does so once there is room. */
  publish(url: string): void;
  release(): void;
}

function tryLock(fd: number, options?: { shared: boolean }): boolean {
  return createRequire(import.meta.url)("fs-native-extensions").tryLock(fd, options);
}

/**
 * Locks the home for reading, without writing to it. Returns a function that unlocks it, or undefined if a server owns
 * it.
 */
export function keepServersOut({ lockFile }: Home): (() => void) | undefined {
  if (!existsSync(lockFile)) return () => undefined;
  const fd = openSync(lockFile, "r");
  if (tryLock(fd, { shared: true })) return () => closeSync(fd);
  closeSync(fd);
  return undefined;
}

/** Takes the home's lock, which dies with this process. Undefined if another process holds it. */
export function tryToOwn(home: Home): Promise<Ownership | undefined> {
  return writing(home.sessions, () => {
    mkdirSync(home.sessions, { recursive: true, mode: 0o700 });
    // The lock file is never deleted: a second holder could then lock a new file of the same name.
    const fd = openSync(home.lockFile, "a+", 0o600);
    if (!tryLock(fd)) {
      closeSync(fd);
      return undefined;
    }
    rmSync(home.addressFile, { force: true });
    let retry: NodeJS.Timeout | undefined;
    // The server starts all the same, so that sessions can be read, and deleted to make room.
    const publish = (url: string): void => {
      try {
        writeFileSync(home.addressFile, `${url}\n`);
      } catch {
        retry = setTimeout(publish, RETRY_MS, url).unref();
      }
    };
    return {
      publish,
      release() {
        clearTimeout(retry);
        rmSync(home.addressFile, { force: true });
        closeSync(fd);
      },
    };
  });
}

/** Undefined while the owner is still starting. Only to be trusted while the lock is held. */
export async function ownerUrl(home: Home): Promise<string | undefined> {
  const text = await readFile(home.addressFile, "utf8").catch(() => "");
  return text.endsWith("\n") ? z.url().safeParse(text.trim()).data : undefined;
}
