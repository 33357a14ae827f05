import { previewOf, type SentRequest } from "@coppice/protocol";
import { type ReactElement, type ReactNode, useState } from "react";
import { CodeBlock } from "../content/code-block.tsx";
import { Button } from "../ui/button.tsx";
import { formatCount } from "../ui/format.ts";
import styles from "./inspector.module.css";
import { type ParsedRequest, type Part, type RequestMessage, tokensOf } from "./parsed-request.ts";

const PAGE_SIZE = 30;
const BLANK_LINE = "\n\n".length;
const EMBEDDED_IMAGE = /^data:image\/(?:png|jpeg|gif|webp);base64,/;

interface FoldProps {
  title: string;
  preview: string;
  aside?: string;
  startsOpen?: boolean;
  children: ReactNode;
}

/** What it holds is drawn only while it is open. */
function Fold({ title, preview, aside, startsOpen = false, children }: FoldProps): ReactElement {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details className={styles.fold} open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <b className="truncate">{title}</b>
        <span className="truncate">{!isOpen && previewOf(preview, 160)}</span>
        <small>{aside}</small>
      </summary>
      {isOpen && <div>{children}</div>}
    </details>
  );
}

function previewOfPart({ text, isImage, toolName }: Part): string {
  return isImage ? "(image)" : `${toolName ?? ""} ${text.slice(0, 200)}`;
}

function PartView({ part: { label, text, isImage } }: { part: Part }): ReactElement {
  return (
    <>
      {label && <small>{label}</small>}
      {isImage && EMBEDDED_IMAGE.test(text) ? <img src={text} alt="Sent to the model" /> : <CodeBlock code={text} />}
    </>
  );
}

interface MessageListProps {
  messages: RequestMessage[];
  /** How many come before these in their request. */
  offset?: number;
  /** How many messages at the end start unfolded. */
  openCount: number;
}

export function MessageList({ messages, offset = 0, openCount }: MessageListProps): ReactElement {
  const [limit, setLimit] = useState(PAGE_SIZE);
  const hidden = Math.max(0, messages.length - limit);
  const shown = messages.slice(hidden).map((message, index) => ({ message, number: hidden + index + 1 }));
  return (
    <>
      {hidden > 0 && <Button onClick={() => setLimit(limit + PAGE_SIZE)}>Show earlier messages ({hidden})</Button>}
      {shown.map(({ message, number }) => (
        <Fold
          key={number}
          title={`${offset + number}. ${message.role}`}
          preview={message.parts.map(previewOfPart).join(" ")}
          aside={`~${formatCount(tokensOf([message]), "token")}`}
          startsOpen={number > messages.length - openCount}
        >
          {[...message.parts.entries()].map(([position, part]) => (
            <PartView key={position} part={part} />
          ))}
        </Fold>
      ))}
    </>
  );
}

type PromptParts = SentRequest["promptParts"];

/** Each part under the name of its source. Another agent's request, or an older one, does not say. */
function SystemPrompt({ text, parts = [] }: { text: string; parts: PromptParts }): ReactNode {
  let end = -BLANK_LINE;
  const pieces = parts.map(({ source, length }) => {
    end += BLANK_LINE + length;
    return { label: source, text: text.slice(end - length, end) };
  });
  if (end !== text.length) return <PartView part={{ label: parts.map(({ source }) => source).join(", "), text }} />;
  return pieces.map((piece) => <PartView key={piece.label} part={piece} />);
}

interface ReadableViewProps {
  parsed: ParsedRequest;
  promptParts: PromptParts;
}

export function ReadableView({ parsed, promptParts }: ReadableViewProps): ReactElement {
  const { system, tools, messages, parameters } = parsed;
  const settings = Object.entries(parameters).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return (
    <>
      <Fold title="System prompt" preview={system || "None"} startsOpen={system !== ""}>
        <SystemPrompt text={system} parts={promptParts} />
      </Fold>
      <Fold title="Parameters" preview={settings.join(", ")}>
        <CodeBlock code={JSON.stringify(parameters, null, 2)} language="json" />
      </Fold>
      <Fold title={formatCount(tools.length, "tool")} preview={tools.map(({ name }) => name).join(", ")}>
        {tools.map(({ name, description, parameters }) => (
          <Fold key={name} title={name} preview={description}>
            <CodeBlock code={description} />
            <CodeBlock code={JSON.stringify(parameters, null, 2)} language="json" />
          </Fold>
        ))}
      </Fold>
      <h3>{formatCount(messages.length, "message")}</h3>
      <MessageList messages={messages} openCount={2} />
    </>
  );
}
