import type { ToolCall } from "@coppice/protocol";
import { Fragment, type ReactElement } from "react";
import { CodeBlock } from "../content/code-block.tsx";
import styles from "./tool-details.module.css";
import { languageOf } from "./tool-results.tsx";

const MAX_INLINE_CHARACTERS = 200;
const MAX_ARGUMENTS = 100;

interface ToolArgumentsProps {
  call: ToolCall;
  isStreaming: boolean;
}

function Value({
  name,
  value,
  call,
  isStreaming,
}: ToolArgumentsProps & { name: string; value: unknown }): ReactElement {
  const isText = typeof value === "string";
  const text = isText && value ? value : JSON.stringify(value, null, 2);
  if (isText && name === "sql") return <CodeBlock code={text} language="sql" isStreaming={isStreaming} />;
  if (text.length > MAX_INLINE_CHARACTERS || text.includes("\n")) {
    return <CodeBlock code={text} language={isText ? languageOf(call) : "json"} isStreaming={isStreaming} />;
  }
  // The colour tells 3 from "3", which is often what is wrong with a call.
  return <code data-literal={text !== value}>{text}</code>;
}

export function ToolArguments(props: ToolArgumentsProps): ReactElement {
  const { arguments: args, rawArguments } = props.call;
  if (rawArguments !== undefined) return <CodeBlock code={rawArguments} isBare />;
  const pairs = Object.entries(args);
  if (pairs.length > MAX_ARGUMENTS) return <CodeBlock code={JSON.stringify(args, null, 2)} language="json" isBare />;
  if (!pairs.length) return <p className={styles.empty}>None</p>;
  return (
    <dl className={styles.arguments}>
      {pairs.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>
            <Value name={name} value={value} {...props} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}
