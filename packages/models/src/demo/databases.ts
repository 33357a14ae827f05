import { pathsIn, rowsIn } from "./conversation.ts";
import { code, codeBlock, codeList } from "./markdown.ts";
import { type Rule, use } from "./rule.ts";

const SAMPLE = "shop.db";
const MAKE_SAMPLE = `python3 - <<'END'
import sqlite3
sqlite3.connect("${SAMPLE}").executescript("""
  create table customers (id integer primary key, name text not null, town text);
  create table orders (id integer primary key, customer references customers, day date, total real);
  insert into customers values (1, 'Corner Nursery', 'Leeds'), (2, 'Hill Farm', 'Ludlow');
  insert into orders values (1, 1, '2026-07-02', 59.97), (2, 2, '2026-07-09', 19.8), (3, 1, '2026-08-04', 32.5);
""")
END`;

export const DATABASE_RULES: Rule[] = [
  {
    patterns: [/^(?:query\s|查询)\s*(?!sql\b)(?<database>[^\s:：]+)[:：]\s*(?<sql>.+)$/is],
    example: [`query ${SAMPLE}: select * from orders`, `查询 ${SAMPLE}：select * from orders`],
    *play({ database = "", sql }, say) {
      const result = yield* use("query_database", { database, sql });
      return `${say(`${code(database)} gave:`, `${code(database)} 的查询结果：`)}\n\n${codeBlock(result)}`;
    },
  },
  {
    patterns: [
      /^(?:explore|look into) (?:an? |the )?database(?: (?<named>\S+))?$/i,
      /^(?:看看|探索)数据库\s*(?<named>\S+)?$/,
    ],
    example: ["explore a database", "看看数据库"],
    plan: ["list_files", "query_database"],
    *play({ named }, say) {
      const found = named ?? pathsIn(yield* use("list_files", { glob: "*.{db,sqlite,sqlite3}" }))[0];
      if (found === undefined) yield* use("bash", { command: MAKE_SAMPLE });
      const database = found ?? SAMPLE;
      const tables = rowsIn(yield* use("query_database", { database, sql: "show tables" })).map(([name = ""]) => name);
      const [first] = tables;
      if (first === undefined) return say(`${code(database)} has no tables.`, `${code(database)} 里没有表。`);
      // PostgreSQL lists its names as a query writes them. SQLite and MySQL both take backticks.
      const table = /^[\w.]+$|"/.test(first) ? first : `\`${first}\``;
      const rows = yield* use("query_database", { database, sql: `select * from ${table} limit 5` });
      return [
        say(`${code(database)} has these tables:`, `${code(database)} 里有这些表：`),
        codeList(tables),
        say(`${code(first)} begins:`, `${code(first)} 的前几行：`),
        codeBlock(rows),
      ].join("\n\n");
    },
  },
];
