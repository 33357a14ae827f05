import type { ReactElement } from "react";
import styles from "./keys.module.css";

const KEY_NAMES: Record<string, string> = {
  ...(/Mac|iPhone|iPad/.test(navigator.platform) ? { $mod: "⌘", Alt: "⌥", Shift: "⇧" } : { $mod: "Ctrl" }),
  Escape: "Esc",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
  Comma: ",",
  Period: ".",
};

/** A modifier in brackets is one that only some keyboards need for the key. */
function namesOf(press: string): string[] {
  return press
    .split("+")
    .filter((key) => !/^\[\w+\]$/.test(key))
    .map(
      (key) => KEY_NAMES[key] ?? key.replace(/^(Key|Digit)/, "").replace(/^[a-z]$/, (letter) => letter.toUpperCase()),
    );
}

/** Draws a command's shortcut as key caps. */
export function Keys({ shortcut }: { shortcut: string }): ReactElement {
  const [first = "", second] = shortcut.split(" ");
  const capsOf = (press: string): ReactElement[] => namesOf(press).map((name) => <kbd key={name}>{name}</kbd>);
  return (
    <span className={styles.keys}>
      {capsOf(first)}
      {second && <> then {capsOf(second)}</>}
    </span>
  );
}
