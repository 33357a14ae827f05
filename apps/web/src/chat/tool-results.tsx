import { parseJson, type ToolCall, textOf } from "@coppice/protocol";
import type { ComponentType, ReactElement } from "react";
import { CodeBlock } from "../content/code-block.tsx";
import { DiffView } from "../content/diff-view.tsx";
import { Markdown } from "../content/markdown.tsx";
import { TableView } from "../content/table-view.tsx";
import type { CallOutcome } from "./chat-rows.ts";
import styles from "./tool-details.module.css";

interface ResultProps {
  call: ToolCall;
  outcome: CallOutcome;
}

/** The ending of the file that a call names, which the highlighter takes for a language. */
export function languageOf({ name, arguments: args }: ToolCall): string | undefined {
  if (name === "apply_patch") return "diff";
  const path = args.path ?? args.file_path;
  return typeof path === "string" ? path.split(/[./]/).at(-1)?.toLowerCase() : undefined;
}

function TextResult({ outcome }: ResultProps): ReactElement {
  const text = textOf(outcome);
  const isJson = /^[[{]/.test(text) && parseJson(text) !== undefined;
  return <CodeBlock code={text} language={isJson ? "json" : undefined} isBare />;
}

function FileResult({ call, outcome }: ResultProps): ReactElement {
  const isText = !outcome.isError && outcome.content.every((block) => block.type === "text");
  return <CodeBlock code={textOf(outcome)} language={isText ? languageOf(call) : undefined} isBare />;
}

function ChangeResult(props: ResultProps): ReactElement {
  const diff = props.outcome.details?.diff;
  return diff ? <DiffView diff={diff} /> : <TextResult {...props} />;
}

function QueryResult(props: ResultProps): ReactElement {
  const table = props.outcome.details?.table;
  return table ? <TableView table={table} /> : <TextResult {...props} />;
}

function ExportResult(props: ResultProps): ReactElement {
  const table = props.outcome.details?.table;
  return (
    <>
      <TextResult {...props} />
      {table && <TableView table={table} />}
    </>
  );
}

function AnswerResult({ outcome }: ResultProps): ReactElement {
  return (
    <div className={styles.answer}>
      <Markdown text={textOf(outcome)} />
    </div>
  );
}

/** By tool. A view is given failures too. Any other tool's result is shown as text. */
const RESULT_VIEWS = new Map<string, ComponentType<ResultProps>>([
  ["read_file", FileResult],
  ["query_database", QueryResult],
  ["export_query", ExportResult],
  ["delegate", AnswerResult],
  ["edit_file", ChangeResult],
  ["write_file", ChangeResult],
  // In sessions imported from Claude Code.
  ["Edit", ChangeResult],
  ["MultiEdit", ChangeResult],
  ["Write", ChangeResult],
]);

export function ResultView(props: ResultProps): ReactElement {
  const View = RESULT_VIEWS.get(props.call.name) ?? TextResult;
  return <View {...props} />;
}
