import type { McpServerState, SkillState, ToolList } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { BookOpen, Bot, CircleX, type LucideIcon, RotateCw, ScrollText, TriangleAlert } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { CodeBlock } from "../content/code-block.tsx";
import { client } from "../data/api.ts";
import { useIsAdministrator } from "../data/server-queries.ts";
import { IconButton } from "../ui/button.tsx";
import { useDisclosure } from "../ui/disclosure.ts";
import { Spinner } from "../ui/spinner.tsx";
import styles from "./sources.module.css";

type Row = (name: string) => ReactElement;

const STATE_WORDS = { starting: "starting", ready: "connected", failed: "down", disabled: "disabled" };

interface GroupProps {
  title: string;
  status?: ReactNode;
  action?: ReactNode;
  /** What its programs have printed. */
  log?: string;
  children: ReactNode;
}

function Group({ title, status, action, log, children }: GroupProps): ReactElement {
  const [showsLog, toggleLog] = useDisclosure(`log of ${title}`);
  return (
    <li className={styles.group}>
      <div className={styles.heading}>
        <h3 className="truncate">{title}</h3>
        {status}
        <span className={styles.actions}>
          {log && (
            <IconButton label={`Log of ${title}`} icon={ScrollText} aria-expanded={showsLog} onClick={toggleLog} />
          )}
          {action}
        </span>
      </div>
      {log && showsLog && (
        <div className={styles.log}>
          <CodeBlock code={log} />
        </div>
      )}
      <ul aria-label={title}>{children}</ul>
    </li>
  );
}

function Problem({ file, error }: { file?: string; error: string }): ReactElement {
  return (
    <li className={styles.item} data-failed="true">
      <CircleX />
      <p>
        {file && <code>{file}</code>} {error}
      </p>
    </li>
  );
}

function Server({ server, row }: { server: McpServerState; row: Row }): ReactElement {
  const isAdministrator = useIsAdministrator();
  const { name, state, error, warnings = [], log, tools } = server;
  const restart = useMutation({ mutationFn: () => client.call("restartMcpServer", { name }) });
  const shown = restart.isPending ? "starting" : state;
  const status = (
    <span className={styles.state} data-state={shown}>
      {STATE_WORDS[shown]}
    </span>
  );
  const action = isAdministrator && state !== "disabled" && (
    <IconButton label={`Restart ${name}`} icon={RotateCw} onClick={() => restart.mutate()} />
  );
  return (
    <Group title={`MCP · ${name}`} status={status} action={action} log={log}>
      {error && <Problem error={error} />}
      {warnings.map((warning) => (
        <li key={warning} className={styles.item}>
          <TriangleAlert className={styles.warning} />
          <p>{warning}</p>
        </li>
      ))}
      {tools.map(row)}
    </Group>
  );
}

interface MarkdownFilesProps {
  title: string;
  icon: LucideIcon;
  files: readonly SkillState[];
}

function MarkdownFiles({ title, icon: Icon, files }: MarkdownFilesProps): ReactElement | null {
  if (!files.length) return null;
  return (
    <Group title={title}>
      {files.map(({ name, file, description, error, warnings = [] }) =>
        error ? (
          <Problem key={file} file={file} error={error} />
        ) : (
          <li key={file} className={styles.item} title={file}>
            <Icon />
            <p>
              <code>{name}</code> {description}
              {warnings.length > 0 && <small className={styles.warning}>{warnings.join(" ")}</small>}
            </p>
          </li>
        ),
      )}
    </Group>
  );
}

interface SourcesProps {
  list: ToolList;
  row: Row;
  builtIn: ReactNode;
}

/** The tools by where they come from. The pane is short, so what the user has added comes first. */
export function Sources({ list: { ownTools, mcpServers, skills, agents }, row, builtIn }: SourcesProps): ReactElement {
  const ownLog = ownTools.flatMap(({ file, log }) => (log ? [`── ${file}\n${log}`] : [])).join("\n");
  return (
    <>
      {ownTools.length > 0 && (
        <Group title="Your own" log={ownLog}>
          {ownTools.map(({ file, tool, error }) => {
            if (error) return <Problem key={file} file={file} error={error} />;
            if (tool) return row(tool);
            return (
              <li key={file} className={styles.item}>
                <Spinner />
                <code>{file}</code>
              </li>
            );
          })}
        </Group>
      )}
      {mcpServers.map((server) => (
        <Server key={server.name} server={server} row={row} />
      ))}
      <MarkdownFiles title="Skills" icon={BookOpen} files={skills} />
      <MarkdownFiles title="Agents" icon={Bot} files={agents} />
      <Group title="Built in">{builtIn}</Group>
    </>
  );
}
