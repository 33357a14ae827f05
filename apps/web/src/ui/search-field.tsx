import { Search } from "lucide-react";
import type { ComponentProps, ReactElement } from "react";
import styles from "./search-field.module.css";

/** `className` sizes the box around the icon and the input. All else goes to the input. */
export function SearchField({ className = "", ...input }: ComponentProps<"input">): ReactElement {
  return (
    <label className={`${styles.search} ${className}`}>
      <Search />
      <input type="search" maxLength={500} {...input} />
    </label>
  );
}
