import { type Todo, todosIn } from "@coppice/protocol";
import { ChevronRight, Circle, CircleCheck, CircleDot } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import { usePath } from "../data/path.ts";
import { useIsRunning, useSessionStore, useShownLeafId } from "../data/session-context.ts";
import styles from "./todo-list.module.css";

const MARKS = {
  pending: { icon: Circle, label: "To do" },
  active: { icon: CircleDot, label: "In progress" },
  done: { icon: CircleCheck, label: "Done" },
};

function useTodos(): { todos: readonly Todo[]; isPlan: boolean } {
  const { todosAt } = useSessionStore();
  const { entries } = usePath(useShownLeafId());
  return useMemo(() => {
    const setter = entries.findLast(todosIn);
    // The entry that set the list may lie above what is loaded.
    const todos = setter ? todosIn(setter) : todosAt.get(entries.findLast(({ id }) => todosAt.has(id))?.id);
    return { todos: todos ?? [], isPlan: setter?.type === "plan" };
  }, [entries, todosAt]);
}

/** The to-do list of the branch on screen. */
export function TodoList(): ReactElement | null {
  const { todos, isPlan } = useTodos();
  const isRunning = useIsRunning();
  const [wantsOpen, setWantsOpen] = useState<boolean>();
  // Hide a plan once its run is over: it has a card in the chat, and the model never updated it to show what was done.
  if (!todos.length || (isPlan && !isRunning)) return null;
  const done = todos.filter(({ status }) => status === "done").length;
  const isOpen = wantsOpen ?? (!isPlan && done < todos.length);
  const next = todos.find(({ status }) => status === "active") ?? todos.find(({ status }) => status === "pending");
  return (
    <section className={styles.todos} aria-label="To-dos">
      <button type="button" aria-expanded={isOpen} onClick={() => setWantsOpen(!isOpen)}>
        <ChevronRight />
        <strong>To-dos</strong>
        <span aria-live="polite">
          {done} of {todos.length} done
        </span>
        <span className="truncate" dir="auto">
          {!isOpen && next?.text}
        </span>
      </button>
      {isOpen && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a long list scrolls, also by the keyboard
        <ol tabIndex={0}>
          {todos.map(({ text, status }, index) => {
            const { icon: Icon, label } = MARKS[status];
            return (
              <li key={index} data-status={status}>
                <Icon role="img" aria-label={label} />
                <span dir="auto">{text}</span>
              </li>
            );
          })}
        </ol>
      )}
    </section>
  );
}
