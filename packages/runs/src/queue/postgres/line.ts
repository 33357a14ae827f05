import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { Duplex } from "node:stream";

/** Small enough to fit a NOTIFY payload after encryption and base64. */
const PIECE_BYTES = 5600;
const [IV_BYTES, TAG_BYTES] = [12, 16];

export type Note = "call" | "accept" | "data" | "ping" | "end";

/**
 * One end of a connection between two servers. It is never half open. Each piece is encrypted with its sequence number,
 * so a missing piece is noticed.
 */
export class Line extends Duplex {
  silentPings = 0;
  #isOver = false;
  #sent = 0;
  #received = 0;

  constructor(
    private readonly key: Buffer,
    /** Never rejects. */
    readonly send: (note: Note, body?: string) => Promise<unknown>,
    private readonly onOver: () => void,
  ) {
    super({ allowHalfOpen: false });
  }

  /** Throws unless it is the other end's next piece. */
  receive(piece: string): void {
    const bytes = Buffer.from(piece, "base64");
    const iv = bytes.subarray(0, IV_BYTES);
    const decipher = createDecipheriv("aes-256-gcm", this.key, iv, { authTagLength: TAG_BYTES });
    decipher.setAAD(Buffer.from(String(this.#received++))).setAuthTag(bytes.subarray(-TAG_BYTES));
    this.push(Buffer.concat([decipher.update(bytes.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()]));
  }

  /** Data that has already arrived can still be read. */
  hangUp(): void {
    if (this.#isOver) return;
    this.#isOver = true;
    void this.send("end");
    this.push(null);
    this.onOver();
  }

  /** As on a socket. */
  destroySoon(): void {
    this.end();
  }

  override _read(): void {}

  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    const bytes = Buffer.concat(chunks.map(({ chunk }) => chunk));
    const sent: Promise<unknown>[] = [];
    for (let at = 0; at < bytes.length && !this.#isOver; at += PIECE_BYTES)
      sent.push(this.send("data", this.#seal(bytes.subarray(at, at + PIECE_BYTES))));
    void Promise.all(sent).then(() => done());
  }

  override _final(done: () => void): void {
    this.hangUp();
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.hangUp();
    done(error);
  }

  #seal(bytes: Buffer): string {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv("aes-256-gcm", this.key, iv).setAAD(Buffer.from(String(this.#sent++)));
    return Buffer.concat([iv, cipher.update(bytes), cipher.final(), cipher.getAuthTag()]).toString("base64");
  }
}
