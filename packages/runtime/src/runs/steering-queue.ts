import type { Steering, SteeringMessage } from "@coppice/agent";

export function steeringMessage(id: string, text: string): SteeringMessage {
  return { id, message: { role: "user", content: [{ type: "text", text }], steering: true } };
}

export class SteeringQueue implements Steering {
  isOpen = true;
  readonly #unread: SteeringMessage[] = [];

  get hasUnread(): boolean {
    return this.#unread.length > 0;
  }

  add(message: SteeringMessage): void {
    this.#unread.push(message);
  }

  take(): SteeringMessage[] {
    return this.#unread.splice(0);
  }

  close(): void {
    this.isOpen = false;
  }
}
