import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { requireSandbox, requireSshServer, type SshServer, startSshServer } from "@coppice/testing";
import { audit } from "./audit.ts";
import { test as base, expect } from "./fixtures.ts";

const test = base.extend<{ ssh: SshServer }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async ssh({}, use, info) {
    requireSshServer(info);
    const ssh = await startSshServer();
    await use(ssh);
    await ssh.stop();
  },
});

test.use({ productOptions: { demo: true } });

const csv = (name: string) => ({
  name,
  mimeType: "text/csv",
  buffer: Buffer.from("category,amount\nTea,120\nCoffee,200\nTea,150\nCocoa,40\n"),
});
const DRAW = `python3 - <<'END'
import collections, csv
totals = collections.Counter()
for row in csv.DictReader(open("orders.csv")): totals[row["category"]] += int(row["amount"])
bars = "".join(f'<rect x="70" y="{10 + 30 * i}" width="{total}" height="22" fill="seagreen"/><text x="8" y="{26 + 30 * i}">{name}</text>' for i, (name, total) in enumerate(totals.most_common()))
open("chart.svg", "w").write(f'<svg xmlns="http://www.w3.org/2000/svg" width="360" height="104">{bars}</svg>')
END`;

test("the data job is done on a machine that is added on the page, and outlasts a cut link", async ({
  ssh,
  app,
  page,
  product,
}) => {
  requireSandbox(test.info());
  test.slow();
  const { host, port, user = "", identityFile, knownHostsFile, root } = ssh.settings;
  const dialog = page.getByRole("dialog");
  const state = app.header.getByRole("button", { name: /machine: /i });
  await expect(state).toHaveCount(0);
  await app.button("Main menu").click();
  await page.getByRole("menuitem", { name: "Machines" }).click();
  await expect(app.button("Add a machine")).toBeVisible();
  await app.button("Add a machine").click();
  await app.button("Test").click();
  await expect(dialog.getByRole("alert")).toHaveText("Host must not be blank.");
  await dialog.getByText("More settings").click();
  const fields = { Host: host, Port: `${port}`, User: user, Name: "lab", "Private key": identityFile, Root: root };
  for (const [label, text] of Object.entries(fields)) await dialog.getByLabel(label, { exact: true }).fill(text);
  await app.button("Test").click();
  await expect(dialog.getByRole("alert")).toContainText(/host key/i);
  await dialog.getByLabel("Known hosts").fill(knownHostsFile);
  await app.button("Test").click();
  await expect(dialog).toContainText(/It works.*with sandbox/);
  await app.button("Add").click();
  await expect(dialog.getByRole("listitem", { name: "lab" })).toContainText("idle");
  await audit(page, "the machines");
  await app.button("Close").click();
  await state.click();
  await dialog.getByRole("radio", { name: /lab/ }).check();
  await app.button("Create").click();
  await expect(state).toHaveAccessibleName("Machine: lab, ready");

  await app.button("Data").click();
  const data = page.getByRole("region", { name: "Data" });
  await data.locator("input[type=file]").setInputFiles(csv("orders.csv"));
  await expect(data).toContainText("4 rows · 2 columns");
  await app.button("Chat").click();
  await app.message.fill("which category sells best");
  await app.button("Send").click();
  await expect(app.answers.last()).toContainText(/Tea sells best.*270/s);
  await expect(app.status).toHaveText("Ready");
  await app.ask(`use bash ${JSON.stringify({ command: DRAW })}`);
  const showChart = () => app.chat.getByRole("button", { name: /^chart\.svg/ }).click();
  await showChart();
  const chart = app.chat.getByRole("img", { name: /chart\.svg/ });
  await expect(chart).toHaveJSProperty("naturalWidth", 360);
  const downloading = page.waitForEvent("download");
  await app.chat.getByRole("link", { name: /Download/ }).click();
  expect(readFileSync(await (await downloading).path(), "utf8")).toContain('width="270"');
  const id = new URL(page.url()).pathname.slice("/s/".length);
  const { folder } = await product.client.call("sessionOverview", { id });
  expect([folder.startsWith(root), existsSync(join(folder, "chart.svg"))]).toEqual([true, true]);

  ssh.setNetwork("cut");
  await expect(state).toHaveAccessibleName("Machine: lab, unreachable");
  await page.reload();
  await state.click();
  await expect(page.getByRole("alert")).toContainText('"lab" cannot be reached');
  await page.keyboard.press("Escape");
  await showChart();
  await expect(chart).toHaveJSProperty("naturalWidth", 360);
  await app.message.fill("and now?");
  await app.message.press("Enter");
  await expect(page.getByRole("alert")).toContainText('"lab" cannot be reached');
  await expect(app.message).toHaveValue("and now?");
  await app.button("Data").click();
  await expect(data).toContainText(/As of the last checkpoint.*chart\.svg.*orders\.csv/);
  await data.locator("input[type=file]").setInputFiles(csv("more.csv"));
  await expect(data.getByRole("alert")).toContainText(/more.csv was not uploaded.*"lab" cannot be reached/);
  ssh.setNetwork("up");
  await expect(state).toHaveAccessibleName("Machine: lab, ready", { timeout: 45_000 });
  await expect(data).not.toContainText("As of the last checkpoint");
  await app.button("Try again").click();
  await expect(data).toContainText("8 files");

  await app.button("Chat").click();
  await app.moveTo(/Tea sells best/);
  await app.ask("calculate 6*7");
  expect(["chart.svg", "orders.csv"].map((name) => existsSync(join(folder, name)))).toEqual([false, true]);

  await state.click();
  await app.button("All machines").click();
  await app.button("Change lab").click();
  await dialog.getByLabel("Node.js").fill("/no/node");
  await app.button("Save").click();
  await expect(dialog.getByLabel("Node.js")).toBeHidden();
  await app.button("Test").click();
  await expect(dialog.getByRole("alert")).toContainText(/node/i);
  await app.button("Remove lab").click();
  await app.button("Remove").click();
  await app.button("Close").click();
  await expect(state).toHaveAccessibleName("Machine: lab, unreachable");
  await expect(app.answers.last()).toContainText("42");
});
