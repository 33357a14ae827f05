// Prints how many milliseconds `promptfoo eval` takes. The benchmark starts it with loopback as its only network.
import { Product, writeFiles } from "@coppice/testing";
import { answerRightly, CONCURRENCY, EXPECTED, expectOneRequestEach, QUESTIONS } from "./trial-cases.ts";

const QUIET = {
  PROMPTFOO_DISABLE_TELEMETRY: "1",
  PROMPTFOO_DISABLE_UPDATE: "1",
  PROMPTFOO_DISABLE_SHARING: "1",
  PROMPTFOO_DISABLE_REMOTE_GENERATION: "1",
  PROMPTFOO_CACHE_ENABLED: "false",
};

const peer = await Product.prepare({ binary: process.argv[2], env: QUIET });
try {
  answerRightly(peer.model);
  const config = {
    prompts: ["{{text}}"],
    providers: [{ id: "openai:chat:scripted", config: { apiBaseUrl: peer.model.url } }],
    defaultTest: { assert: [{ type: "contains", value: EXPECTED }] },
    tests: "file://cases.csv",
  };
  writeFiles(peer.folder, { "suite.json": JSON.stringify(config), "cases.csv": ["text", ...QUESTIONS].join("\n") });
  const flags = ["--max-concurrency", String(CONCURRENCY), "--no-cache", "--no-share", "--no-table"];
  const began = performance.now();
  const { code, stdout, stderr } = await peer.run(["eval", "--config", "suite.json", ...flags]);
  const ms = performance.now() - began;
  if (code) throw new Error(`promptfoo exited with ${code}: ${stdout}${stderr}`);
  expectOneRequestEach(peer.model);
  console.log(ms);
} finally {
  await peer.dispose();
}
