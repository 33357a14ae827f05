import { Cluster, calling, pausing, requirePostgres, startPostgres } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";
import { Workbench } from "./workbench.ts";

test("a queued run shows its prompt and can be stopped, and one that changes servers reads as one", async ({
  page,
}) => {
  test.slow();
  requirePostgres(test.info());
  const postgres = await startPostgres();
  const cluster = await Cluster.start(postgres.url, { env: { COPPICE_PERMISSIONS: "ask" } });
  try {
    const app = new Workbench(page);
    await app.open(cluster.front.url);
    await app.send("Never mind");
    await page.reload();
    await expect(app.status).toHaveText("Queued");
    await expect(app.questions).toHaveText(["Never mind"]);
    await app.button("Stop").click();
    await expect(app.button("Send")).toBeVisible();

    cluster.model.script(
      pausing("Half ").step,
      calling({ name: "write_file", args: { path: "a", content: "" } }),
      "Done",
    );
    await app.send("Write it");
    await expect(app.chat).toContainText("Queued");
    const first = await cluster.add();
    await expect(app.answers).toHaveText("Half");
    const second = await cluster.add();
    await first.kill();
    await expect(app.status).toHaveText("Waiting for you");
    await second.kill();
    await expect(app.status).toHaveText("Queued");
    await cluster.add();
    await expect(app.status).toHaveText("Waiting for you");
    await app.button("Allow once").click();
    await expect(app.answers.last()).toContainText("Done");
    await expect(app.questions).toHaveText(["Never mind", "Write it"]);
  } finally {
    await cluster.dispose();
    await postgres.stop();
  }
});
