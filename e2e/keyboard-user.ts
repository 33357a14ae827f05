import { expect, type Locator, type Page } from "@playwright/test";

const MOST_TABS = 12;

/** Someone with no mouse, who gives up when the focus is lost or a control is many Tabs away. */
export class KeyboardUser {
  constructor(private readonly page: Page) {}

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async tabTo(target: Locator): Promise<void> {
    await expect(target).toBeEnabled();
    await expect(this.page.locator(":focus"), `the focus, on the way to ${target}`).toBeVisible();
    const keyTowards = (element: Element): string | false => {
      const focused = element.ownerDocument.activeElement ?? element;
      const isBefore = focused.compareDocumentPosition(element) & element.DOCUMENT_POSITION_PRECEDING;
      return focused !== element && (isBefore ? "Shift+Tab" : "Tab");
    };
    let tabs = 0;
    for (let key = await target.evaluate(keyTowards); key; key = await target.evaluate(keyTowards)) {
      expect(++tabs, `Tabs to ${target}`).toBeLessThanOrEqual(MOST_TABS);
      await this.press(key);
    }
  }

  async choose(target: Locator, key = "Enter"): Promise<void> {
    await this.tabTo(target);
    await this.press(key);
  }

  /** Replaces the text of a field. */
  async write(field: Locator, text: string): Promise<void> {
    await this.choose(field, "ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** Picks an item of the open menu. */
  async pick(name: string): Promise<void> {
    const item = this.page.getByRole("menuitem", { name, exact: true });
    await expect(item).toBeEnabled();
    await expect(async () => {
      await this.press("ArrowDown");
      await expect(item).toBeFocused({ timeout: 100 });
    }).toPass({ intervals: [0], timeout: 20_000 });
    await this.press("Enter");
  }

  async command(words: string): Promise<void> {
    await expect(this.page.locator("dialog, [role=dialog]")).toHaveCount(0);
    await this.press("ControlOrMeta+k");
    await expect(this.page.getByRole("combobox", { name: "Search commands and sessions" })).toBeFocused();
    await this.page.keyboard.insertText(words);
    await expect(this.page.getByRole("option", { selected: true })).toContainText(words);
    await this.press("Enter");
  }
}
