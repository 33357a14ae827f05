import { type AgentMessage, CHART_LIBRARY_PATH, textOf } from "@coppice/protocol";
import { isNote, mentionsIn, notesIn, pathsIn, promptOf, rowsIn } from "./conversation.ts";
import { DATABASE_RULES } from "./databases.ts";
import { code, codeBlock, table } from "./markdown.ts";
import { type Rule, type Say, type Turn, use } from "./rule.ts";

const UPLOAD = /^- ("(?:[^"\\\p{Cc}]|\\["\\bfnrt])*") \(\d+ bytes\): a table/gmu;
const TABLE_NAME = /(?<!\S)[\p{L}\p{N}_./-]+\.(?:csv|tsv|parquet|xlsx?|ods)\b/iu;

function uploadedTableIn(message: AgentMessage): string | undefined {
  const [, quoted] = [...textOf(message).matchAll(UPLOAD)].at(-1) ?? [];
  return quoted && String(JSON.parse(quoted));
}

function mentionedTableIn(message: AgentMessage): string | undefined {
  return mentionsIn(message).find((path) => /\.(?:csv|tsv|parquet|xlsx?|ods)$/i.test(path));
}

/** The table that the request names, else the last that was mentioned or uploaded. */
function tableIn(messages: readonly AgentMessage[]): string | undefined {
  const prompts = messages.filter((message) => message.role === "user" && !isNote(message));
  const request = prompts.at(-1);
  const named = request && (mentionedTableIn(request) ?? promptOf(request).match(TABLE_NAME)?.[0]);
  return named ?? prompts.map((prompt) => mentionedTableIn(prompt) ?? uploadedTableIn(prompt)).findLast(Boolean);
}

/** JSON that cannot end its script element. */
function scriptData(value: unknown): string {
  return JSON.stringify(value).replaceAll("<", "\\u003c");
}

/** A report with one bar for each row of a label and a number. */
function barChart(title: string, rows: string[][]): string {
  const option = {
    title: { text: title },
    tooltip: { renderMode: "richText" },
    xAxis: { type: "category", data: rows.map(([label]) => label) },
    yAxis: { type: "value" },
    series: [{ type: "bar", data: rows.map(([, value]) => Number(value)), label: { show: true, position: "top" } }],
    aria: { enabled: true },
  };
  return `<!doctype html>
<meta charset="utf-8">
<title>Report</title>
<body style="margin: 0; background: white">
<div id="chart" style="height: 100vh"></div>
<script src="${CHART_LIBRARY_PATH}"></script>
<script>
  const option = ${scriptData(option)};
  document.title = option.title.text;
  const chart = echarts.init(document.getElementById("chart"));
  chart.setOption(option);
  addEventListener("resize", () => chart.resize());
</script>
`;
}

const SAMPLE = "data/sales.csv";
const NUMERIC = /INT|DECIMAL|DOUBLE|FLOAT/;

interface Ranking {
  path: string;
  group: string;
  measure: string;
  rows: string[][];
  notes: string[];
}

/** The columns that add up to what was sold: revenue, or quantity times price, or else any number. */
function factorsAmong(numbers: string[]): string[] {
  const named = (pattern: RegExp): string[] => numbers.filter((name) => pattern.test(name)).slice(0, 1);
  const revenue = named(/revenue|sales|amount|total|销售额|金额|收入/i);
  const product = [...named(/quantity|qty|units|数量|销量/i), ...named(/price|单价|价格/i)];
  return [revenue, product].find(({ length }) => length > 0) ?? numbers.slice(-1);
}

/** Returns an apology if the table has nothing to rank. */
function* rank(messages: readonly AgentMessage[], say: Say): Generator<Turn, Ranking | string, string[]> {
  const path = tableIn(messages) ?? pathsIn(yield* use("list_files", { glob: "*.csv" }))[0];
  if (path === undefined)
    return say(
      "I found no CSV file here. Upload a table, and ask again.",
      "这里没有 CSV 文件。请先上传表格，再问一次。",
    );
  const file = `'${path.replaceAll("'", "''")}'`;
  const description = yield* use("query_database", { sql: `describe ${file}` });
  const namesOf = (types: RegExp): string[] =>
    rowsIn(description).flatMap(([name = "", type = ""]) => (types.test(type) ? name : []));
  const texts = namesOf(/^VARCHAR$/);
  const group = texts.find((name) => /categor|类/i.test(name)) ?? texts[0];
  const factors = factorsAmong(namesOf(NUMERIC));
  if (group === undefined || factors.length === 0) {
    const apology = say(
      `I need a column of text and one of numbers, but ${code(path)} has these:`,
      `我需要一列文字和一列数字，但 ${code(path)} 只有这些列：`,
    );
    return `${apology}\n\n${codeBlock(description)}`;
  }
  const quote = (name: string): string => `"${name.replaceAll('"', '""')}"`;
  const sum = `sum(${factors.map(quote).join(" * ")})`;
  const sql = `select ${quote(group)}, ${sum} as total from ${file} group by 1 order by 2 desc, 1 limit 20`;
  const result = yield* use("query_database", { sql });
  const notes = notesIn(result).filter((note) => !/^\[\d+ rows?\.\]$/.test(note));
  return { path, group, measure: factors.join(" × "), rows: rowsIn(result), notes };
}

export const DATA_RULES: Rule[] = [
  ...DATABASE_RULES,
  {
    patterns: [
      /^(?:query:?|sql:?|查询[：:]?)\s*(?<sql>(?:select|from|with|describe|summarize|pivot)\b.+)$/is,
      /^query:? (?<sql>.+)$/is,
    ],
    example: [`query select count(*) from '${SAMPLE}'`, `查询 select count(*) from '${SAMPLE}'`],
    *play({ sql }, say) {
      const result = yield* use("query_database", { sql });
      return `${say("The query gave:", "查询结果：")}\n\n${codeBlock(result)}`;
    },
  },
  {
    patterns: [
      /^(?:now |and )?(?:make|draw|create|show|give|plot)\b[^.]*\b(?:chart|graph)(?: .*)?!?$/i,
      /^(?:chart|plot) (?:it|that|this|.+\.(?:csv|tsv|parquet|xlsx)"?)$/i,
      /^(?:画|做|生成|绘制)[^.]*图表?$/,
    ],
    example: ["make a chart", "画一张图表"],
    plan: ["query_database", "write_file"],
    *play(_, say, _systemPrompt, messages) {
      const ranking = yield* rank(messages, say);
      if (typeof ranking === "string") return ranking;
      const { path, group, measure, rows, notes } = ranking;
      const title = say(`${measure} by ${group}`, `按 ${group} 汇总的 ${measure}`);
      yield* use("write_file", { path: "report.html", content: barChart(title, rows) });
      const answer = say(
        `I drew ${code(title)} from ${code(path)} in \`report.html\`.`,
        `已根据 ${code(path)} 把${code(title)} 画在 \`report.html\` 里。`,
      );
      return [answer, ...notes.map(code)].join("\n\n");
    },
  },
  {
    patterns: [/^(?:which|what)\b.*\b(?:sells?|sold|selling)\b/i, /^哪.*(?:卖得最好|最畅销|最好卖|销[量售]额?最高)/],
    example: ["which category sells best", "哪个类别卖得最好"],
    *play(_, say, _systemPrompt, messages) {
      const ranking = yield* rank(messages, say);
      if (typeof ranking === "string") return ranking;
      const { path, group, measure, rows, notes } = ranking;
      const best = code(rows[0]?.[0] ?? "");
      const answer = say(
        `${best} sells best in ${code(path)}, by ${code(measure)}.`,
        `按 ${code(measure)} 计算，${code(path)} 里 ${best} 卖得最好。`,
      );
      return [
        answer,
        table(
          [group, measure].map(code),
          rows.map((row) => row.map(code)),
        ),
        ...notes.map(code),
      ].join("\n\n");
    },
  },
];
