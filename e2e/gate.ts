import type { Page } from "@playwright/test";

/** Something to wait for that the test itself brings about. */
export function gate(): { open(): void; opened: Promise<void> } {
  let open = (): void => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** Keeps the page's requests to a URL from the server, until the returned function is called. */
export async function holdRequests(page: Page, url: string): Promise<() => void> {
  const { open, opened } = gate();
  await page.route(url, (route) => opened.then(() => route.fallback()));
  return open;
}
