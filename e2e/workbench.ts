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

  /** Returns once the message is in the chat. Its run may still be going on. */
  async send(text: string): Promise<void> {
    await this.message.fill(text);
    await expect(this.button("Send")).toBeEnabled();
    await this.message.press("Enter");
    await expect(this.questions.last()).toHaveText(text);
    await expect(this.message).toHaveValue("");
  }

  /** Sends a message and waits for the end of its answer. */
  async ask(text: string): Promise<void> {
    await this.send(text);
    await expect(this.chat.getByRole("article").last()).toHaveAccessibleName("Assistant");
    await expect(this.status).toHaveText("Ready");
  }
}
