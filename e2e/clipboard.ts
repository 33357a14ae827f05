import { expect, type Page } from "@playwright/test";

/** The clipboard's text, once it has these words. Copying ends after its click, and an earlier test's text may be there. */
export async function copiedText(page: Page, words: string): Promise<string> {
  const read = () => page.evaluate<string>("navigator.clipboard.readText()");
  await expect.poll(read).toContain(words);
  return read();
}
