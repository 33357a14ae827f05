import type { Outgoing } from "../platform.ts";

/** Something that a run shows in the chat, as messages that stand together. */
export interface Part {
  /** What should stand there now, given how many of its messages have been sent. */
  wanted(sent: number): Outgoing[];
  /** Its last message will change again, so an edit to that one can wait. */
  readonly isGrowing: boolean;
}
