import { loadConfig } from "@coppice/server";
import { migrateHome } from "@coppice/server/migrate";
import { escapeControls, printError, styled } from "./terminal.ts";

const WORDS = {
  copied: "copied",
  unchanged: "unchanged",
  deleted: "deleted in the database since",
  conflict: "changed on both sides",
  damaged: "unreadable",
};
const CONFLICT = "It has changed both in the home and in the database. The database's was kept.";

export async function migrate(): Promise<void> {
  const config = await loadConfig(process.env);
  await migrateHome(config, async ({ place, steps }) => {
    console.log(`Copying ${config.home.root} into ${place}.`);
    for (const [kind, step] of Object.entries(steps)) {
      const counts = new Map<string, number>();
      for await (const { name, outcome, problems = [] } of step) {
        counts.set(WORDS[outcome], (counts.get(WORDS[outcome]) ?? 0) + 1);
        if (outcome === "conflict" || outcome === "damaged") {
          printError(`${name} was not copied. ${outcome === "conflict" ? CONFLICT : problems.join(" ")}`);
          process.exitCode = 1;
        } else if (problems.length) console.error(styled("yellow", escapeControls(`${name}: ${problems.join(" ")}`)));
      }
      const summary = [...counts].map(([words, count]) => `${count.toLocaleString("en")} ${words}`);
      console.log(`  ${kind}: ${summary.join(", ") || "none"}`);
    }
    console.log("The home is as it was. Servers with this COPPICE_DATABASE_URL use the copy.");
  });
}
