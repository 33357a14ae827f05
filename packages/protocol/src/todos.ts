import * as z from "zod";

export const Todo = z.object({ text: z.string(), status: z.enum(["pending", "active", "done"]) });
export type Todo = z.infer<typeof Todo>;

const MARKS: Record<Todo["status"], string> = { pending: "[ ]", active: "[>]", done: "[x]" };

export function todoLinesOf(todos: readonly Todo[]): string[] {
  return todos.map(({ text, status }) => `${MARKS[status]} ${text}`);
}
