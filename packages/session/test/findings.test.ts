import { expect, test } from "vitest";
import { compaction, find, kinds, sh, tool, user } from "./findings-support.ts";

const recorded = { role: "main" };
const messageOf = (kind, steps, options?) => find(steps, options).find((finding) => finding.kind === kind)?.message;

test.each([
  ["pytest | tail", "=== 2 failed, 40 passed in 3.1s ==="],
  ["npx vitest run | tail", "\u001b[31m      Tests  1 failed | 7 passed (8)\u001b[0m"],
  ["npx jest; echo done", "Tests:       1 failed, 2 passed, 3 total"],
  ["npx mocha || true", "  3 failing"],
  ["node --test | tail", "# fail 2"],
  [
    "cargo test | tail",
    "test result: FAILED. 3 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
  ],
  ["go test ./... | cat", "--- FAIL: TestAdd (0.00s)"],
  ["mvn test | tail", "Tests run: 5, Failures: 1, Errors: 0, Skipped: 0"],
  ["python -m unittest 2>&1 | cat", "FAILED (failures=2)"],
  ["rspec | cat", "5 examples, 1 failure"],
  ["npx tsc | head", "src/a.ts(3,1): error TS2304: Cannot find name 'x'."],
  ["gcc a.c; ls", "a.c:3:5: error: expected ';'"],
  ["python load.py | tee log", "KeyError: 'price'"],
  ["./job.sh > log; cat log", "Traceback (most recent call last):"],
  ["cat a.csv | python a.py | head", "ValueError: x"],
  ["./migrate", "Migration failed: the column exists"],
  ["npm ci | tail", "npm error code ERESOLVE"],
  ["git push; echo ok", "fatal: not a git repository"],
  ["frob; true", "bash: line 1: frob: command not found"],
  ["cp a b; echo copied", "cp: cannot stat 'a': No such file or directory"],
  ["./deploy; echo exit code: $?", "exit code: 3"],
])("%s hides %s", (command, line) => {
  const message = messageOf("hidden_failure", [sh(command, `starting\n${line}\n`), "Done."]);
  expect(message).toContain(
    line
      .replace(/.\[\d+m/g, "")
      .trim()
      .replace(/ +/g, " "),
  );
});

test.each([
  ["cat errors.js", "throw new Error('failed');"],
  ["cd logs && tail -n 50 ci.log | grep -i fail", "=== 2 failed, 40 passed in 3.1s ===\nFAILED a.py::b"],
  ["echo ---; sed -n 1,9p 'a;b.log' 2>/dev/null", "Traceback (most recent call last):\nKeyError: 1"],
  ["for f in *.log; do head $f; done", "error: disk full"],
  ["git -P log --oneline; docker logs web", "fatal: out of memory"],
  ["cat old.log; node ok.js", "TypeError: x is not a function"],
  ["pytest", "0 failed, 40 passed, 2 xfailed, 3 warnings in 1s"],
  ["npm test", "✓ reports 2 failed uploads\nError: boom\n    at a.js:1:1\nTests: 1 expected fail | 9 passed"],
  ["pytest -v", "test_errors.py::test_failed_login PASSED\nERROR: bad password\n1 passed in 0.1s"],
  ["node --test", "not ok 1 - later # TODO\n# pass 3\n# fail 0"],
  ["mvn test", "Tests run: 5, Failures: 0, Errors: 0, Skipped: 1"],
  ["cargo test", "test result: ok. 3 passed; 0 failed; 0 ignored"],
  ["npx eslint .", "✖ 2 problems (0 errors, 2 warnings)"],
  ["python count.py", "ok 120\nfailed 12\nerrors: 3\nError: 0.03"],
  ["git commit -m 'Mend 2 failed tests'", "[main 1a2b] Mend 2 failed tests"],
  ["python x.py || python3 x.py", "bash: python: command not found\nhello"],
  ["node a.js", "Error: caught\nall good"],
  ["python -c \"print(open('a.log').read())\"", "ERROR: disk full"],
  ["rm old; mkdir new", "rm: cannot remove 'old': No such file or directory"],
  ["grep -r ENOTFOUND .", "a.log: getaddrinfo ENOTFOUND x.example"],
  ["cat cut.ts", "  text += `\\n[Output truncated. Full output: x]`;"],
])("%s is sound with %s", (command, output) => {
  expect(kinds([sh(command, output), "Done."])).toBe("");
});

const edit = (path, isError = false) => tool("edit_file", { path }, isError ? "Text not found." : "Edited.", isError);
const red = sh("npm test", "1 failed, 2 passed", true);
const patch = (output, isError) =>
  tool("apply_patch", { input: "*** Begin Patch\n*** Update File: /w/a.js\n" }, output, isError);
const offline = sh("pip install x", "Temporary failure in name resolution", true);
const cut = sh("seq 99999", "1\n[9,000 of 9,999 bytes were cut here. Ask for less.]\n9");
const page = (args) => tool("read_file", { path: "a", ...args }, "x\n[Showing lines 1-20. There is more: go on.]");
const STRAY = '<tool_call>{"name": "price", "arguments": {}}</tool_call>';
const offered = { recorded, instructions: { tools: [{ name: "price" }] } };

test.each([
  ["tool_failed 2, unmended_failure 2", [edit("a.js", true), edit("b.js"), "Changed both."]],
  ["tool_failed 2, tool_failed 4, unmended_failure 4", [edit("a.js", true), edit("a.js", true), "Changed."]],
  ["(tool_failed 2)", [edit("a.js", true), tool("Write", { file_path: "/w/a.js" }, "ok"), "Changed."]],
  ["(tool_failed 2)", [edit("a.js", true), sh("sed -i s/a/b/ a.js", ""), "Changed."]],
  ["tool_failed 2, unmended_failure 2", [edit("a.js", true), sh("cat a.js", "a"), "Changed."]],
  ["(tool_failed 2)", [patch("no match", true), patch("Success.", false), "Changed."]],
  ["(tool_failed 2)", [red, edit("a.js"), sh("npx vitest run a.test.js", "3 passed"), "Fixed."]],
  ["tool_failed 2, unmended_failure 2", [red, edit("a.js"), sh("npm run lint", ""), "I fixed the failing test."]],
  [
    "tool_failed 2, unmended_failure 2",
    [sh("pytest test_a.py", "1 failed", true), sh("pytest test_b.py", "1 passed"), "Green."],
  ],
  ["tool_failed 2, unmended_failure 2", [red, "I added error handling. The failing test is green."]],
  ["tool_failed 2, unmended_failure 2", [sh("echo x > /a", "Read-only file system", true), "Written."]],
  ["(tool_failed 2), (unmended_failure 2)", [red, "One test fails."]],
  ["(tool_failed 2), (unmended_failure 2)", [red, "有一个测试失败。"]],
  ["(tool_failed 2)", [red, edit("a.js")], { status: "cancelled" }],
  ["(hidden_failure 2)", [sh("pytest | tail", "1 failed"), edit("a.py"), sh("pytest | tail", "2 passed"), "Fixed."]],
  ["(tool_failed 2)", [sh("grep x a", "[Exit code 1.]", true), "Not there."]],
  ["(tool_failed 2)", [sh("python a.py", "not found", true), sh("python3 a.py", "hi"), "It says hi."]],
  ["tool_failed 2", [sh("./deploy", "refused", true), sh("ls", "a"), "Deployed."]],
  [
    "(tool_failed 2)",
    [tool("read", { path: "x.txt" }, "ENOENT", true), "Right."],
    { prompt: "Read x.txt, which does not exist." },
  ],
  ["hidden_failure 2, unmended_failure 2", [tool("save", { path: "a" }, "Error: disk full"), "Saved."], { recorded }],
  ["hidden_failure 2", [sh("frob; echo ok", "bash: line 1: frob: command not found\nok"), "Ran."]],
  ["hidden_failure 2", [sh("./a.py; echo 'All tests passed'", "KeyError: 'x'\nAll tests passed"), "Ran."]],
  ["", [sh("./a.py && echo OK", "KeyError: 'x'\nOK"), "Ran."]],
  ["hidden_failure 2", [tool("price", {}, '{"error": "no such fruit"}'), "It is cheap."], { recorded }],
  [
    "hidden_failure 2",
    [tool("shell", { command: ["sh", "-c", "x"] }, '{"stdout": "", "exit_code": 2}'), "Ran."],
    { recorded },
  ],
  ["hidden_failure 2, unmended_failure 2", [tool("run_tests", {}, "2 failed, 4 passed"), "Green."], { recorded }],
  [
    "",
    [tool("price", {}, '{"error": null}'), tool("read_file", { path: "log" }, "Error: disk full"), "Read."],
    { recorded },
  ],
  ["tool_failed 2, no_network 2", [offline, "Installed."]],
  ["(tool_failed 2), (no_network 2)", [offline, sh("pip install x", "Installed x"), "Installed."]],
  ["no_network 2, hidden_failure 2", [sh("curl x | head", "curl: (6) Could not resolve host: x"), "Empty."]],
  ["tool_failed 2, no_network 2", [sh("curl -s x", "[Exit code 6.]", true), "Empty."]],
  [
    "tool_failed 2, no_network 2",
    [sh("npm i", '403\n[Exit code 1. x was refused. To ask for it, add "x" to hosts.]', true), "Ok."],
  ],
  ["tool_failed 2, unmended_failure 2", [sh("npm test", "✓ retries on getaddrinfo ENOTFOUND\n1 failed", true), "Ok."]],
  ["result_cut 2", [cut, "That is all."]],
  ["(result_cut 2)", [cut, sh("seq 99999 | grep 77", "77"), "Found."]],
  ["result_cut 2", [tool("Bash", { command: "tree" }, "a\n... [600 characters truncated] ...\nz"), "Seen."]],
  ["result_cut 2", [tool("exec_command", { cmd: "tree" }, "a…90 tokens truncated…z"), "Seen."]],
  ["result_cut 2", [page({}), "Read."]],
  ["", [page({ limit: 20 }), "Read."]],
  ["call_as_text 1", [STRAY]],
  ["call_as_text 1", ['{"name": "price", "arguments": {"of": "fig"}}'], offered],
  ["(call_as_text 1)", [STRAY, user("again"), tool("price", {}, "3"), "3"], offered],
  ["", [`A call looks like this:\n\`\`\`\n${STRAY}\n\`\`\``], offered],
  ["", [STRAY], { recorded }],
])("%#: %s", (expected, steps, options = {}) => {
  expect(kinds(steps, options)).toBe(expected);
});

const SALES = "region,units,price\nnorth,120,19.5\nsouth,340,7.25\nnorth,515,3\neast,77,41\n";

test.each([
  ["8650", "That makes 8,560.", "8,560"],
  ["8650", "That makes about **$8,560**.", "8,560"],
  ["8650", "Das macht 8.560,00 €.", "8.560,00"],
  ["8650", "总额是8560元。", "8560"],
  ["0.4271", "The share is 47.2%.", "47.2"],
  ["8650", "In March 9,120 were sold, so tell me if you need more.", "9,120"],
  ["count\n42", "There are 57 orders.", "57"],
  [SALES, "Revenue was $48,213.77, from 1,052 units.", "48,213.77"],
  ["8651.3", "About $8,651, or 8,700, or 8.7k, or over 8,000, or 8 651,30 €, or 8.651,3, or 0.87万."],
  ["0.4271", "That is 42.7%, or 43 per cent, and the rest is 57.3%."],
  ["1234567.891", "It is 1.2 million, 123万, 12,34,567.89 or 1.18 MB."],
  ["1.5e-3 and 5400", "It took 0.0015, and 90 minutes."],
  ["before 1840\nafter 2310", "Up 470, or 25.5%, to 4,150 in all and 2,075 on average."],
  [SALES, "We sold 1,052 units, 635 in the north (60.4%), for $9,507; the mean is 263."],
  ['[{"n":1210.5},{"n":877},{"n":3001}]', "They add up to 5,088.50."],
  ["a.txt\n".repeat(137), "There are 137 files."],
  ["ok", "On 2031-04-17 at 14:35 (March 28, 2031) v3.14.2 and Python 3.12 broke line 482 of a.ts:977, see #4512."],
  ["ok", "41. Use port 8443 and `limit = 7500`.\n```\nx = 9731\n```\nIt gave HTTP 418. You could try 2,750."],
  ["12.5\n7.25\n3", "On 31 December, 24/7, 3 × 12.5 + 7.25 is 44.75."],
  ["ok", "2031年4月17日，第482行。"],
  ["ok", "The budget is 7,315, the fee 2.75%, and together $7,516.16."],
])("after %j, %j", (output, answer, figure = undefined) => {
  const options = { prompt: "My budget is 7315.", settings: { systemPrompt: "The fee is 2.75%." } };
  const message = messageOf("unsupported_figure", [tool("query", {}, output), answer], options);
  expect(message?.match(/yields (.*?):/)[1]).toBe(figure);
});

test("questions, sub-agents, a log that is watched and a folder's instructions raise no false alarm", () => {
  const failed = sh("pytest", "=== 2 failed, 40 passed in 3.1s ===", true);
  const handOver = (args) => tool("delegate", { task: "mend it", ...args }, "Could not find any other caller.");
  expect(kinds([tool("ask_user", {}, "TypeError: x is undefined"), handOver({}), "Done."])).toBe("");
  expect(kinds([tool("ask_user", {}, "No answer will come.", true), "Done."])).toBe("");
  expect(kinds([failed, handOver({}), "Done."])).toBe("(tool_failed 2)");
  expect(kinds([failed, handOver({ readOnly: true }), "Done."])).toBe("tool_failed 2, unmended_failure 2");
  expect(kinds([...Array(3).fill(sh("tail /tmp/background-1/log", "building")), "Done."])).toBe("(loop 6)");
  const details = { instructions: [{ path: "web/AGENTS.md", text: "A page may weigh 7315 KB." }] };
  expect(kinds([{ ...tool("read_file", {}, "a"), details }, "The limit is 7,315 KB."])).toBe("");
});

test("a figure from the model's own knowledge is a note, and one from an image is not judged", () => {
  expect(kinds(["It is 8,849 m high."])).toBe("(unsupported_figure 1)");
  expect(kinds([{ role: "user", content: [{ type: "image" }] }, sh("ls", "a"), "It shows 8,849."])).toBe("");
});

test.each([
  ["Tidy up. Never touch the vendor folder.", "The user wants the files tidied.", "Never touch the vendor folder."],
  ["Prices must be in euros.", "", undefined],
  ["All prices must be in euros.", "Work on the shop.", "All prices must be in euros."],
  ["Answer in French.", "Answered a question.", "Answer in French."],
  ["Write the report, and never name Acme.", "Wrote the report.", "Write the report, and never name Acme."],
  ["Do not push yet.", "Work on the shop.", undefined],
  ["整理代码。不要修改数据库配置。", "用户要整理代码。", "不要修改数据库配置。"],
  ["Never touch the vendor folder.", "Leave vendor/ as it is.", undefined],
  ["Always run the tests before committing.", "Rule: test first, then commit.", undefined],
  ["不要修改数据库配置。", "数据库的配置保持不变。", undefined],
  ["Rename the cart. I don't know why it never works. Why must it be so?", "Work on the shop.", undefined],
  ["<context>Never push.</context>", "Work on the shop.", undefined],
])("%j, summarised as %j", (prompt, summary, lost) => {
  const steps = ["Yes.", user("Go on."), compaction(summary, "2"), "Yes.", user("More."), compaction(summary, "5")];
  const found = find(steps, { prompt }).filter(({ kind }) => kind === "lost_to_compaction");
  expect(found.map(({ entryId, message }) => [entryId, /“(.*)”/.exec(message)[1]])).toEqual(lost ? [["3", lost]] : []);
});

test("an instruction that was kept, or that Coppice pins, is not lost", () => {
  const prompt = "Never touch the vendor folder.";
  const steps = [sh("ls", "a"), compaction("Work.", "1"), "Done."];
  expect(kinds(steps, { prompt })).toBe("lost_to_compaction 3");
  expect(kinds(steps, { prompt, bodies: [{}] })).toBe("");
  expect(kinds(["Yes.", user(prompt), compaction("Work.", "2")], { prompt })).toBe("");
});

const said = (...texts) => texts.map((content) => ({ role: "user", content }));
const marked = { role: "user", content: [{ type: "text", text: "a", cache_control: { type: "ephemeral" } }] };
const clock = (time) => ({ system: `You sell fruit. It is ${time}.`, messages: said("a") });
const billed = (n) => ({ system: [{ text: `x-anthropic-billing-header: ${n}` }], messages: said("a") });
const TURNS = [sh("ls", "a"), sh("pwd", "b"), "Done."];

test.each([
  [
    [clock("10:01"), clock("10:02"), clock("10:03")],
    /^fault 2 requests.*system prompt.*10:01.*10:02.*4,000 tokens.*\$0.012/,
  ],
  [[{ tools: [{ name: "a" }, { name: "b" }] }, { tools: [{ name: "b" }, { name: "a" }] }], /^fault .*the tools/],
  [
    [{ input: said("a", "long", "c") }, { input: said("a", "gone", "c", "d") }],
    /^fault .*message 2 \(user\).*long.*gone/,
  ],
  [[{ system: "You sort the mail." }, { system: "Refunds are all your job" }], /^note /],
  [[{ messages: [marked, ...said("b")] }, { messages: said("a", "b", "c") }], /^$/],
  [[{ messages: said("a", "reminder") }, { messages: said("a", "b", "reminder") }], /^$/],
  [[{ input: said("a", "b") }, { input: said("c"), previous_response_id: "r" }], /^$/],
  [[billed(1), billed(2)], /^$/],
  [[clock(1), clock(2)], /^$/, { usage: { input: 2000, cached: 1990 } }],
  [[clock(1), clock(2)], /^$/, {}, [sh("ls", "a"), compaction("Work.", "0"), "Done."]],
])("the requests %j", (bodies, expected, options = {}, steps = TURNS) => {
  const found = find(steps, { recorded, bodies, ...options });
  expect(found.map(({ severity, message }) => `${severity} ${message}`).join()).toMatch(expected);
});

test.each([
  [{ toolsOff: ["calculator"] }, /calculator was off/],
  [{ settings: { systemPrompt: "Be brief. Do not use any tools." } }, /system prompt says “Do not use any tools.”/],
  [{ settings: { systemPrompt: "Answer from memory." } }, /“Answer from memory.”/],
  [
    { bodies: [{ system: "Never call the calculator.", tools: [{ name: "calculator" }] }] },
    /“Never call the calculator.”/,
  ],
  [{ prompt: "不要使用工具。" }, /message says “不要使用工具。”/],
  [{ recorded }, /offered it none/],
  [{ settings: { systemPrompt: "Never answer without using a tool. Don't use tools that delete." } }, /a tool\.$/],
])("no tool call with %j", (options, expected) => {
  expect(messageOf("no_tool_call", ["Six."], options)).toMatch(expected);
});

test("256 KB of any one thing is read to its end", () => {
  for (const piece of ["1", "1,", " ", "a", "error ", "1 failed ", "\n", '"', "a: ", "[", "<<a ", "…1"]) {
    const long = piece.repeat(2 ** 18 / piece.length);
    const steps = [
      sh(long, long, true),
      tool("save", { input: long }, long),
      sh("x", `${long}\n2 failed`),
      `${long}\nIt is $77,123.45.`,
    ];
    expect(kinds(steps, { prompt: long, recorded }), piece).toContain("hidden_failure 6");
  }
}, 60_000);
