import type { ComponentProps, ReactElement } from "react";
import { openUrl } from "../data/navigation.ts";

/** Leads to another place of the page, with no reload. */
export function Link({
  href,
  onOpened,
  ...rest
}: ComponentProps<"a"> & { href: string; onOpened?(): void }): ReactElement {
  return (
    <a
      href={href}
      onClick={(event) => {
        if (event.metaKey || event.ctrlKey || event.shiftKey) return;
        event.preventDefault();
        openUrl(href);
        onOpened?.();
      }}
      {...rest}
    />
  );
}
