import type { SentRequest } from "@coppice/protocol";
import { ChevronLeft, ChevronRight, X } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import { CodeBlock } from "../content/code-block.tsx";
import { inspectRequest, type RequestRef } from "../data/overlays.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { formatCount } from "../ui/format.ts";
import { Placeholder } from "../ui/pane.tsx";
import { Tabs } from "../ui/tabs.tsx";
import styles from "./inspector.module.css";
import { type ParsedRequest, sharesOf } from "./parsed-request.ts";
import { ReadableView } from "./readable-view.tsx";
import { RequestChanges } from "./request-changes.tsx";
import { type RunEvents, useAttempts, useRequestPosition } from "./use-requests.ts";
import { curlOf, parseRequest } from "./wire-formats.ts";

const TABS = [
  { value: "readable", label: "Readable" },
  { value: "changes", label: "Changes" },
  { value: "raw", label: "Raw JSON" },
] as const;

const LONG_BASE64 = /(?<=;base64,[\w+/]{40})[\w+/=]{200,}/g;

function RawView({ request: { body } }: { request: SentRequest }): ReactElement {
  const [json, shown] = useMemo(() => {
    const json = JSON.stringify(body, null, 2);
    return [json, json.replace(LONG_BASE64, ({ length }) => `… (${length.toLocaleString("en")} more characters)`)];
  }, [body]);
  return (
    <>
      {shown !== json && (
        <p className={styles.same}>
          Images are shortened here. <CopyButton text={json} label="Copy it whole" showsLabel />
        </p>
      )}
      <CodeBlock code={shown} language="json" />
    </>
  );
}

function ContextBar({ parsed, inputTokens }: { parsed: ParsedRequest; inputTokens?: number }): ReactElement {
  const shares = useMemo(() => sharesOf(parsed), [parsed]);
  const total = shares.reduce((sum, { tokens }) => sum + tokens, 0);
  return (
    <section className={styles.context} aria-label="What fills the context">
      <div className={styles.bar}>
        {shares.map(({ name, tokens }) => (
          <i key={name} style={{ flexGrow: tokens }} hidden={!tokens} />
        ))}
      </div>
      <ul>
        {shares.map(({ name, tokens }) => (
          <li key={name}>
            {name} <b>{Math.round((100 * tokens) / Math.max(1, total))}%</b>
          </li>
        ))}
      </ul>
      <p>
        {inputTokens === undefined ? `About ${formatCount(total, "token")}` : formatCount(inputTokens, "input token")}.
        Shares are estimates.
      </p>
    </section>
  );
}

export function Inspector({ at, runs }: { at: RequestRef; runs: readonly RunEvents[] }): ReactElement {
  const { number, count, previous, next, comparable, inputTokens } = useRequestPosition(at, runs);
  const { data: attempts = [], error, isPending } = useAttempts(at);
  const [tab, setTab] = useState<(typeof TABS)[number]["value"]>("readable");
  const [chosen, setChosen] = useState<SentRequest>();
  const request = attempts.find((attempt) => attempt === chosen) ?? attempts.at(-1);
  const attempt = request ? attempts.indexOf(request) : 0;
  const parsed = useMemo(() => request && parseRequest(request), [request]);
  const close = (): void => inspectRequest(undefined);
  // These stay enabled at either end, since a disabled button would drop the focus.
  const go = (to: RequestRef | undefined): object => ({
    "aria-disabled": !to,
    onClick: () => to && inspectRequest(to),
  });

  return (
    <Dialog title="Request inspector" onClose={close}>
      <div className={styles.inspector}>
        <div className={styles.toolbar}>
          <IconButton label="Previous request" data-repeats icon={ChevronLeft} {...go(previous)} />
          <IconButton label="Next request" data-repeats icon={ChevronRight} {...go(next)} />
          <b role="status">{number ? `Request ${number} of ${count}` : "Request"}</b>
          <span className="truncate">
            {request &&
              [
                new Date(request.timestamp).toLocaleString(),
                request.purpose,
                request.url ?? (request.protocol === "demo" ? "demo model" : request.protocol),
              ].join(" · ")}
          </span>
          {attempts.length > 1 && (
            <Button onClick={() => setChosen(attempts[(attempt + 1) % attempts.length])}>
              Attempt {attempt + 1} of {attempts.length}
            </Button>
          )}
          {request && <CopyButton text={() => curlOf(request)} label="Copy as curl" showsLabel />}
        </div>
        <div className={styles.close}>
          <IconButton label="Close" icon={X} onClick={close} />
        </div>
        {parsed && <ContextBar parsed={parsed} inputTokens={inputTokens} />}
        <Tabs label="Views of the request" tabs={TABS} value={tab} onChange={(value) => setTab(value)}>
          <div key={at.requestId} className={styles.body}>
            {!request ? (
              <Placeholder error={error}>{isPending ? "Loading…" : "This request has not been sent."}</Placeholder>
            ) : !parsed || tab === "raw" ? (
              <RawView request={request} />
            ) : tab === "changes" ? (
              <RequestChanges parsed={parsed} since={comparable} />
            ) : (
              <ReadableView parsed={parsed} promptParts={request.promptParts} />
            )}
          </div>
        </Tabs>
      </div>
    </Dialog>
  );
}
