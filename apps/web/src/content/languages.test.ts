import highlightJs from "highlight.js/lib/core";
import { common } from "lowlight";
import { expect, test } from "vitest";
import { languageOf } from "./languages.ts";

test("each common language of highlight.js is found by its name and by every alias", async () => {
  for (const [name, grammar] of Object.entries(common).filter(([name]) => name !== "plaintext")) {
    const { name: title, aliases = [] } = grammar(highlightJs);
    for (const alias of [name, ...aliases]) {
      const loaded = await languageOf(alias.toUpperCase())?.load();
      expect(loaded?.default(highlightJs).name, alias).toBe(title);
    }
  }
  expect(languageOf("constructor")).toBeUndefined();
});
