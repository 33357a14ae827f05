import { Todo } from "@coppice/protocol";
import * as z from "zod";
import { defineWorkspaceTool } from "../workspace-tool.ts";

export const updateTodos = defineWorkspaceTool({
  name: "update_todos",
  description:
    "Replace the to-do list that the user sees. For work of several steps: update it as you start and finish each. A plan's steps are its first items.",
  schema: z.strictObject({
    todos: z.array(Todo.extend({ text: z.string().trim().min(1).max(500) })).max(50),
  }),
  readOnly: true,
  effects: () => ({}),
  async execute({ todos }) {
    const done = todos.filter(({ status }) => status === "done").length;
    const text = todos.length ? `${done} of ${todos.length} done.` : "The list is empty.";
    return { content: [{ type: "text", text }], details: { todos } };
  },
});
