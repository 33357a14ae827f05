import { ExportFormat, PermissionMode } from "@coppice/protocol";
import { Command, Option } from "commander";
import { build } from "./build-info.ts";
import { serve } from "./serve.ts";
import { printError } from "./terminal.ts";

const program = new Command("coppice")
  .description("A self-hosted agent workbench: see every step, go back to any of them, and try another way.")
  .version(build.version)
  .enablePositionalOptions()
  .showHelpAfterError("Add --help to see the usage.")
  .hook("preAction", () => {
    // Commands need bash, named pipes and process groups.
    if (process.platform === "win32")
      throw new Error("Coppice does not run on Windows itself. Install WSL 2 (wsl --install), and run it in there.");
  });

program
  .command("serve")
  .description("serve the page and the API")
  .argument("[folder]", "the folder that new sessions work in (default: a managed workspace for each)")
  .option("--machine <name>", "the machine that they are on (default: COPPICE_MACHINE, else this one)")
  .action(serve);

function ignoreOption(): Option {
  const option = new Option("--ignore <regexp>", "what may vary, such as a time (repeatable)");
  return option.argParser((one, earlier: string[] = []) => [...earlier, one]);
}

function exitCodes(meanings: Record<number, string>): string {
  return ["\nExit codes:", ...Object.entries(meanings).map(([code, text]) => `  ${code.padEnd(5)}${text}`)].join("\n");
}

function agentCommand(name: string): Command {
  return program
    .command(name)
    .option("--session <id>", "go on in this session (default: a new one)")
    .addOption(new Option("-c, --continue", "go on in the folder's latest session").conflicts("session"))
    .option("--workspace <folder>", "the folder that the new session works in (default: the current one)")
    .option("--machine <name>", "the machine that it is on; there, the default is a managed workspace")
    .option("--model <name>", "the model to use")
    .option("--system-prompt <text>", "the system prompt, in place of the default one")
    .option("--plan", "make a plan first")
    .option("--no-plan", "make none, though the session's last run did")
    .option("--judge", "have the answer checked, and mended if it falls short")
    .option("--no-judge", "do not, though the session's last run did")
    .addOption(new Option("--permissions <mode>", "what the session may do unasked").choices(PermissionMode.options));
}

agentCommand("chat")
  .description("talk with the agent; /help lists what else you can type")
  .action(async (options) => (await import("./chat/chat.ts")).chat(options));

agentCommand("run")
  .description("run one prompt: the answer goes to stdout, progress to stderr")
  .argument("[text]", "what to ask; piped input is added to it")
  .option("--json", "print the run's events, one a line")
  .option("--stdin", "wait for piped input, however late it begins")
  .addHelpText(
    "after",
    exitCodes({
      0: "the run completed, and with the judge on, its answer passed",
      1: "the run failed, or the judge did not pass the answer",
      2: "the judge gave no verdict",
      130: "Ctrl-C stopped the run",
    }),
  )
  .action(async (text, options) => (await import("./run.ts")).run(text, options));

program
  .command("sessions")
  .description("list sessions, newest first")
  .argument("[words...]", "search titles and messages for these")
  .option("--finding <kind>", "only those with a finding of this kind, or with any 'fault'")
  .option("--limit <count>", "the most to list", "100")
  .option("--json", "print a JSON array")
  .action(async (words, options) => (await import("./sessions.ts")).sessions(words, options));

program
  .command("import")
  .description("bring in sessions from Coppice, pi, Claude Code, Codex, ChatGPT or OpenAI messages")
  .argument("<paths...>", "files, or folders to search")
  .action(async (paths) => (await import("./import.ts")).importSessions(paths));

program
  .command("export")
  .description("write a session to stdout or a file")
  .argument("<id>", "the session, as `coppice sessions` lists it")
  .addOption(new Option("--format <format>", "default: by the file's name, else jsonl").choices(ExportFormat.options))
  .option("-o, --output <file>", "the file to write")
  .action(async (id, options) => (await import("./export.ts")).exportSession(id, options));

program
  .command("replay")
  .description("run a session's tool calls again in a copy, with no model, and show the first result that differs")
  .argument("<id>", "the session")
  .addOption(ignoreOption())
  .action(async (id, options) => (await import("./replay.ts")).replay(id, options));

program
  .command("record")
  .description("run any agent and record its conversation, to pause, edit and rerun it")
  .usage("[options] -- <command...>")
  .argument("<command...>", "what runs the agent, such as `node agent.mjs` or `claude`")
  .option("--name <name>", "the recording (default: named after the script or program)")
  .option("--session <id>", "record into this session")
  .option("--from <node>", "answer from the record up to this node, then go on live")
  .option("--offline", "answer only from the record, and refuse a request that differs")
  .addOption(ignoreOption())
  .option("--pause", "hold every reply until you let it go on the page")
  .option("--restore", "first restore the files to the conversation's start")
  .option("--demo", "send every request to the demo model, which needs no key")
  .addOption(new Option("--replay <file>", "run against an exported session").conflicts(["session", "restore"]))
  .passThroughOptions()
  .action(async (command, options) => (await import("./record/record.ts")).record(command, options));

program
  .command("eval")
  .description("run a suite of cases with each variant, and compare the pass rates")
  .argument("<file>", "the suite, as YAML or JSON")
  .option("--repeat <count>", "how often to run each case with each variant")
  .option("--min-pass <rate>", "exit 1 if a variant passes less than this, such as 0.9 or 90%")
  .option("--max-cost <usd>", "start no more trials once this is spent")
  .option("--machine <name>", "the machine that trials run on")
  .option("--junit <file>", "write a JUnit report")
  .addHelpText(
    "after",
    exitCodes({
      0: "every variant reaches --min-pass, even if all its errors had failed",
      1: "a variant is under --min-pass, even if all its errors had passed",
      2: "a bad suite, an early stop, nothing graded, or errors that could decide it",
      130: "Ctrl-C cancelled the experiment",
    }),
  )
  // Exit code 1 would say that a variant had failed.
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .action(async (file, options) => (await import("./eval/eval.ts")).evaluate(file, options));

program
  .command("migrate")
  .description("copy this home into the database of COPPICE_DATABASE_URL; it can be run again")
  .action(async () => (await import("./migrate.ts")).migrate());

program
  .command("gc")
  .description("free the checkpoints that no session refers to")
  .action(async () => (await import("./gc.ts")).gc());

program
  .command("doctor")
  .description("check this machine, the others and the settings, and say what to mend")
  .option("--live", "also hold a short conversation with each provider, which costs about a cent")
  .action(async (options) => (await import("./doctor.ts")).doctor(options));

// A reader such as `head` may leave early. That is no failure, and must not end a server in this process.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);

program.parseAsync().catch((error: unknown) => {
  printError(error);
  process.exitCode = 1;
});
