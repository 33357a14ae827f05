import * as Radix from "@radix-ui/react-tabs";
import type { ReactElement, ReactNode } from "react";
import styles from "./tabs.module.css";

interface TabsProps<Value> {
  /** The accessible name of the row of tabs. */
  label: string;
  tabs: readonly { value: Value; label: ReactNode }[];
  value: Value;
  onChange(value: Value): void;
  /** What the chosen tab shows. It fills the rest of a flex column, and scrolls. */
  children: ReactNode;
}

export function Tabs<Value extends string>({ label, tabs, value, onChange, children }: TabsProps<Value>): ReactElement {
  return (
    <Radix.Root className={styles.tabs} value={value} onValueChange={(next) => onChange(next as Value)}>
      <Radix.List className={styles.list} aria-label={label}>
        {tabs.map((tab) => (
          <Radix.Trigger key={tab.value} value={tab.value} className={styles.tab}>
            {tab.label}
          </Radix.Trigger>
        ))}
      </Radix.List>
      <Radix.Content value={value} className={styles.panel}>
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}
