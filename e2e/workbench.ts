import { expect, type Locator, type Page } from "@playwright/test";

/** The page as a user finds their way in it: by accessible names. */
export class Workbench {
  readonly chat: Locator;
  readonly timeline: Locator;
  readonly tools: Locator;
  readonly tree: Locator;
  readonly sessions: Locator;
  readonly header: Locator;
  readonly message: Locator;
  readonly questions: Locator;
  readonly answers: Locator;
  readonly status: Locator;
  /** By tag, since a dialog loses its role on Escape and gives the focus back only a frame later, when it is removed. */
  readonly modals: Locator;

  constructor(readonly page: Page) {
    this.chat = page.getByRole("region", { name: "Chat" });
    this.timeline = page.getByRole("region", { name: "Timeline" });
    this.tools = page.getByRole("region", { name: "Tools" });
    this.tree = page.getByRole("tree", { name: "Session tree" });
    this.sessions = page.getByRole("navigation", { name: "Sessions" });
    this.header = page.locator("header");
    this.message = page.getByRole("textbox", { name: "Message" });
    this.questions = this.chat.getByRole("article", { name: "You" });
    this.answers = this.chat.getByRole("article", { name: "Assistant" });
    this.status = page.getByRole("contentinfo").getByRole("status");
    this.modals = page.locator("dialog");
  }

  async open(url: string): Promise<void> {
    await this.page.goto(url);
    await expect(this.status).not.toHaveText("Connecting");
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  node(name: string | RegExp): Locator {
    return this.tree.getByRole("treeitem", { name });
  }

  /** Chooses from the menu of a message or an answer: the last one, unless `index` says which. */
  async chooseOn(what: "Message" | "Answer", item: string, index = -1): Promise<void> {
    await this.button(`${what} actions`).nth(index).click();
    await this.page.getByRole("menuitem", { name: item }).click();
  }

  /** Clicks a node of the tree, and waits until the server has moved the leaf there. */
  async moveTo(name: string | RegExp): Promise<void> {
    await Promise.all([this.page.waitForResponse("**/api/branch?*"), this.node(name).click()]);
  }

  /** Returns once the mode is stored, which is when its button shows it. */
  async chooseMode(name: string): Promise<void> {
    const button = this.page.getByRole("button", { name: /^Permissions/ });
    await button.click();
    await this.page.getByRole("radio", { name: new RegExp(`^${name}`) }).check();
    await this.page.keyboard.press("Escape");
    await expect(button).toBeFocused();
    await expect(button).toContainText(name);
  }

  async closeDialog(): Promise<void> {
    await this.page.keyboard.press("Escape");
    await expect(this.modals).toHaveCount(0);
  }

  /** Returns once the message is in the chat. Its run may still be going on. */
  async send(text: string): Promise<void> {
    await expect(this.modals).toHaveCount(0);
    await this.message.fill(text);
    await expect(this.button("Send")).toBeEnabled();
    await this.message.press("Enter");
    await expect(this.questions.last()).toHaveText(text);
    await expect(this.message).toHaveValue("");
  }

  /** Sends a message and waits for the end of its answer. */
  async ask(text: string): Promise<void> {
    await this.send(text);
    // Neither a step nor a reply that is still being written has this button.
    await expect(this.chat.getByRole("article").last().getByRole("button", { name: "Copy answer" })).toBeVisible();
    await this.waitUntilIdle();
  }

  /** Waits for the end of a run that has begun. A page says "Ready" until its stream connects, so the server is asked too. */
  async waitUntilIdle(): Promise<void> {
    const { origin, pathname } = new URL(this.page.url());
    const overview = `${origin}/api/sessions/${pathname.slice("/s/".length)}/overview`;
    await expect.poll(async () => (await (await this.page.request.get(overview)).json()).activeRuns).toEqual([]);
    await expect(this.status).toHaveText("Ready");
  }
}
