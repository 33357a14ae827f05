import { type ReactElement, type ReactNode, type RefObject, useEffect, useEffectEvent, useId, useState } from "react";
import { isComposing } from "../ui/keyboard.ts";
import styles from "./choices.module.css";

const MOST_CHOICES = 8;

export interface Completion {
  /** The message box. It keeps the focus, and its keys control the list while that is shown. */
  box: RefObject<HTMLTextAreaElement | null>;
  query: string;
  onPick(name: string): void;
  onClose(): void;
}

interface ChoicesProps<Item> extends Completion {
  label: string;
  /** Best first. */
  matches: readonly Item[];
  nameOf(item: Item): string;
  /** Draws an item. Default: its name. */
  children?(item: Item): ReactNode;
}

export function Choices<Item>(props: ChoicesProps<Item>): ReactElement | null {
  const { box, query, onPick, onClose, label, matches, nameOf, children: draw = nameOf } = props;
  const id = useId();
  const choices = matches.slice(0, MOST_CHOICES);
  const [moved, setMoved] = useState({ query, index: 0 });
  const index = moved.query === query ? Math.min(moved.index, choices.length - 1) : 0;
  // A name that is typed out needs no completing, and Enter sends.
  const active = choices.some((item) => nameOf(item) === query) ? undefined : choices[index];
  const activeId = active && `${id}-${index}`;

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const { key, shiftKey, ctrlKey, metaKey } = event;
    if (!active || shiftKey || ctrlKey || metaKey || isComposing(event)) return;
    const step = key === "ArrowDown" ? 1 : key === "ArrowUp" ? -1 : 0;
    if (step) setMoved({ query, index: (index + step + choices.length) % choices.length });
    else if (key === "Enter" || key === "Tab") onPick(nameOf(active));
    else if (key === "Escape") onClose();
    else return;
    event.preventDefault();
    event.stopPropagation();
  });

  useEffect(() => {
    const field = box.current;
    if (!field || !activeId) return;
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    field.addEventListener("keydown", listener);
    field.setAttribute("aria-controls", id);
    field.setAttribute("aria-activedescendant", activeId);
    return () => {
      field.removeEventListener("keydown", listener);
      field.removeAttribute("aria-controls");
      field.removeAttribute("aria-activedescendant");
    };
  }, [box, id, activeId]);

  if (!active) return null;
  return (
    <div id={id} className={styles.choices} role="listbox" aria-label={label}>
      {choices.map((item, at) => (
        <button
          key={nameOf(item)}
          id={`${id}-${at}`}
          type="button"
          role="option"
          className="truncate"
          tabIndex={-1}
          aria-selected={at === index}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onPick(nameOf(item))}
        >
          {draw(item)}
        </button>
      ))}
    </div>
  );
}
