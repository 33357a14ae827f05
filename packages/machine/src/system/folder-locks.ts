import { CoppiceError } from "@coppice/protocol";
import type { FolderLock } from "../machine.ts";
import { overlap } from "./paths.ts";

/** The locks of all folders on one machine. */
export class FolderLocks {
  readonly #turns = new Set<{ root: string; done: Promise<unknown> }>();
  readonly #uses = new Set<{ root: string; message: string }>();

  /** A managed workspace is hidden from the tools of a folder that holds it, so their work does not count as its use. */
  of(root: string, isManaged: boolean): FolderLock {
    return {
      inTurn: (work) => {
        const earlier = [...this.#turns].filter((turn) => overlap(turn.root, root));
        const turn = { root, done: Promise.allSettled(earlier.map(({ done }) => done)).then(work) };
        this.#turns.add(turn);
        return turn.done.finally(() => this.#turns.delete(turn));
      },
      markInUse: (message) => {
        const use = { root, message };
        this.#uses.add(use);
        return () => this.#uses.delete(use);
      },
      refuseIfInUse: () => {
        const use = [...this.#uses].find((each) => (isManaged ? each.root === root : overlap(each.root, root)));
        if (use) throw new CoppiceError("session_busy", use.message);
      },
    };
  }
}
