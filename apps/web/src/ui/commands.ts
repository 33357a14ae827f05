import { useEffect, useEffectEvent } from "react";
import { type KeybindingsMap, tinykeys } from "tinykeys";
import { create } from "zustand";
import { IS_READER } from "../data/link.ts";
import { isComposing } from "./keyboard.ts";

export interface Command {
  id: string;
  title: string;
  /**
   * As tinykeys writes it: `$mod+Shift+o` (`$mod` is Cmd or Ctrl), `Alt+KeyR`, `/`, or the sequence `g t`.
   * Only a shortcut with `$mod` works while the user types in a field.
   */
  shortcut?: string;
  /** A command that is not enabled is listed in the help sheet only. */
  enabled?: boolean;
  run(): void;
}

/** The commands of every mounted component, by id. */
export const useCommands = create<Record<string, Command>>(() => ({}));

function isMeantForSomethingElse(event: KeyboardEvent): boolean {
  if (isComposing(event) || event.repeat || event.defaultPrevented) return true;
  if (document.querySelector("dialog:modal")) return true;
  if (event.ctrlKey || event.metaKey) return false;
  const takesKeys = "input, textarea, select, [contenteditable], [role=menu]";
  return event.target instanceof Element && event.target.closest(takesKeys) !== null;
}

/** Every shortcut that a command has had. A reset forgets a half-typed sequence, so only a new shortcut causes one. */
const shortcuts = new Set<string>();
let stopListening: (() => void) | undefined;

/**
 * One listener serves all commands. It is reset after each command, or `g c` would still be half matched after `g s`.
 */
function listen(): void {
  const bindings: KeybindingsMap = {};
  // The first match wins, so a sequence comes before its last key alone.
  for (const shortcut of [...shortcuts].sort((a, b) => b.length - a.length)) {
    bindings[shortcut] = (event) => {
      const command = Object.values(useCommands.getState()).findLast(
        (each) => each.enabled && each.shortcut === shortcut,
      );
      listen();
      if (!command) return;
      event.preventDefault();
      command.run();
    };
  }
  stopListening?.();
  stopListening = tinykeys(window, bindings, { ignore: isMeantForSomethingElse });
}

useCommands.subscribe((commands) => {
  const known = shortcuts.size;
  for (const { shortcut } of Object.values(commands)) if (shortcut) shortcuts.add(shortcut);
  if (shortcuts.size > known) listen();
});

/** Matches the ids of the commands that a link's reader gets. */
const FOR_READERS =
  /^(palette|shortcuts|theme|view|inspect|next-finding|pane\.(chat|timeline)|tree\.(focus|filter|compare)|session\.export|\w+\.close)\b/;

/** Offers a command to the palette and the keyboard for as long as the component is mounted. */
export function useCommand({ id, title, shortcut, enabled = true, run }: Command): void {
  const runLatest = useEffectEvent(run);

  useEffect(() => {
    if (IS_READER && !FOR_READERS.test(id)) return;
    useCommands.setState({ [id]: { id, title, shortcut, enabled, run: () => runLatest() } });
    return () => useCommands.setState(({ [id]: _, ...others }) => others, true);
  }, [id, title, shortcut, enabled]);
}
