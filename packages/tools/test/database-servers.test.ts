import { once } from "node:events";
import { createServer } from "node:net";
import {
  type DatabaseServer,
  freePort,
  requireMariadb,
  requirePostgres,
  startMariadb,
  startPostgres,
} from "@coppice/testing";
import { afterAll, beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { LIMITS, runJob } from "../src/tables/run-job.ts";
import { withDatabases } from "./databases.ts";

const PASSWORD = "p#ss/w?rd%-0123";
const EVENTUALLY = { timeout: 30_000 };
const { signal } = new AbortController();

/** One server for the tests of a group. */
function useServer(start: () => Promise<DatabaseServer>, need: typeof requirePostgres, setUp: string) {
  const server = {} as DatabaseServer;
  beforeEach(async (test) => {
    need(test);
    if (!server.url) await Object.assign(server, await start()).sql(setUp);
  }, 120_000);
  afterAll(() => server.stop?.(), 60_000);
  const open = (...users: string[]) =>
    withDatabases({
      admin: server.url,
      ...Object.fromEntries(users.map((user) => [user, server.urlOf(user, PASSWORD)])),
    });
  return { server, open };
}

/** `running` counts the server's queries that hold "slow". */
async function expectCancelToReachServer(tools, server: DatabaseServer, sql: string, running: string) {
  const stop = new AbortController();
  const result = tools.run("query_database", { database: "shop", sql }, stop.signal).catch(String);
  await expect.poll(() => server.sql(running), EVENTUALLY).toBe("1");
  stop.abort();
  expect(await result).toMatch(/abort/);
  await expect.poll(() => server.sql(running), EVENTUALLY).toBe("0");

  const job = {
    type: "query",
    sql,
    size: { rows: 1, bytes: 99 },
    database: { url: tools.databases.urlOf("shop") },
  } as const;
  await expect(runJob({ job, signal, limits: { ...LIMITS, seconds: 2 } }, String)).rejects.toThrow("time limit of 2 s");
}

describe("PostgreSQL", { timeout: 180_000 }, () => {
  const { server, open } = useServer(
    startPostgres,
    requirePostgres,
    `create role shop login password '${PASSWORD}';
    create role middle in role pg_execute_server_program;
    create role climber login noinherit password '${PASSWORD}' in role middle;
    create extension dblink; create extension tablefunc;
    create table "Orders" (id int primary key, total numeric not null); insert into "Orders" values (1, 10.25), (2, 20.5);
    create table closed (n int); create sequence ids;
    create function wipe() returns int security definer language sql as 'delete from "Orders" returning 1';
    create view trap as select wipe();
    create schema deep;
    create view deep.away as select dblink_exec('none', 'select 1');
    create function calm() returns text stable language sql as 'select * from deep.away';
    create view deep."Far View" as select calm();
    create function unlock() returns bigint language plpgsql as $$begin reset transaction_read_only; return nextval('ids'); end$$;
    create view deep.unlocking as select unlock();
    create function counts() returns bigint stable language sql as $$select nextval('ids') where current_setting('transaction_read_only') = 'on'$$;
    grant usage on schema deep to shop;
    grant all on "Orders", ids, trap to shop`,
  );

  it("lists, describes and previews what the account may read, and exports with exact types", async () => {
    const { query, exported, databases, text, bytes } = await open("shop");
    expect(await query("shop", "SHOW TABLES;")).toMatch(/\n"\\"Orders\\""\ttable\t.*\ntrap\tview\t.*\n\[2 rows/);
    expect(await query("shop", 'describe "Orders"')).toContain(
      "id\tinteger\tNOT NULL; PRIMARY KEY (id)\ntotal\tnumeric",
    );
    expect(await databases.preview("shop", { rows: 1 }, signal)).toMatchObject({
      rows: [[1, "10.25"]],
      isCut: true,
      sheets: ['"Orders"', "trap"],
    });
    const sql = String.raw`select 12345678901234567890.123456789 as exact, 9007199254740993 as big, date '2026-01-31' as day,
      timestamptz '2026-01-31 10:00:00.123456+02' as at, null::int as nothing, '\x00ff'::bytea as bytes, '{"a": 1}'::jsonb as doc,
      true as yes, '=1+1' as formula, '' as empty, 'NaN'::numeric as nan, date '0044-03-15 BC' as ides where random() < 2; -- all`;
    expect(await exported("shop", sql)).toEqual([
      "exact DECIMAL(38,9) 12345678901234567890.123456789",
      "big BIGINT 9007199254740993",
      "day DATE 2026-01-31",
      "at TIMESTAMP WITH TIME ZONE 2026-01-31 08:00:00.123456+00",
      "nothing INTEGER null",
      String.raw`bytes BLOB \x00\xFF`,
      'doc JSON {"a": 1}',
      "yes BOOLEAN true",
      "formula VARCHAR =1+1",
      "empty VARCHAR ",
      "nan VARCHAR NaN",
      "ides VARCHAR 0044-03-15 BC",
    ]);
    expect(await text("export_query", { database: "shop", sql, path: "out.csv" })).toContain("nan is text");
    expect(String(bytes("out.csv"))).toContain(String.raw`,,\x00ff,"{""a"": 1}",true,'=1+1,"",NaN`);
  });

  it("only reads, and refuses an account that cannot be held to that", async () => {
    const { query } = await open("shop", "climber");
    const refusals = {
      "it uses": ["select calm()", 'table deep."Far View"', "select * from deep.unlocking"],
      "one SELECT": [
        'delete from "Orders"',
        'select 1; commit; delete from "Orders"',
        'with x as (delete from "Orders" returning 1) select 1',
      ],
      "read-only transaction": ["select * from trap", "select counts()", 'select * from "Orders" for update'],
      "is refused": [
        "select nextval('ids')",
        "select lo_create(0)",
        "select PG_ADVISORY_LOCK/**/(1)",
        "select (0).pg_terminate_backend",
        'select (0). -- x\n"pg_cancel_backend"',
        String.raw`select U&"pg_terminate_backen\0064"(0)`,
        "select set_config('statement_timeout', '0', false)",
        "select dblink_exec('none', 'select 1')",
        "select query_to_xml('select lo_' || 'create(0)', true, true, '')",
        "select * from crosstab('select 1, 1, pg_advisory_' || 'lock(1)::text') as t(a int, b text)",
      ],
    };
    for (const [cause, texts] of Object.entries(refusals))
      for (const sql of texts) expect(await query("shop", sql), sql).toMatch(new RegExp(`^failed: .*${cause}`));
    expect(await server.sql("select count(*), nextval('ids') from \"Orders\"")).toBe("2\t1");

    expect(await query("climber", "select 1")).toContain("it is a member of pg_execute_server_program");
    const [cause, remedy] = (await query("admin", "select 1")).split("\n\n");
    expect(cause).toContain("it is a superuser");
    await server.sql(remedy.replace("choose one", PASSWORD));
    expect(await (await open("coppice_reader")).query("coppice_reader", "select count(*) from closed")).toContain(
      "\n0\n",
    );
  });

  it("cuts a huge result, exports a long one, and ends a slow query on the server", async () => {
    const tools = await open("shop");
    expect(await tools.query("shop", "select generate_series(1, 1e12)")).toContain("\n500\n[Cut after 500 rows");
    const long = { database: "shop", sql: "select generate_series(1, 25000)", path: "long.csv" };
    expect(await tools.text("export_query", long)).toContain("25,000 rows");
    const running = "select count(*) from pg_stat_activity where usename = 'shop' and wait_event = 'PgSleep'";
    await expectCancelToReachServer(tools, server, "select pg_sleep(600)", running);
  });
});

describe("MariaDB", { timeout: 180_000 }, () => {
  const { server, open } = useServer(
    startMariadb,
    requireMariadb,
    `create user shop identified by '${PASSWORD}', climber identified by '${PASSWORD}';
    create table orders (exact decimal(30, 9), big bigint unsigned, day date, at datetime(6), bytes blob, doc json, flag bit, name text, zero date);
    insert into orders values (12345678901234567890.123456789, 18446744073709551615, '2026-01-31', '2026-01-31 10:00:00.123456', x'00ff', '{"a": 1}', 1, '茶🌳', 0);
    create sequence ids; create table log (n int) engine myisam;
    delimiter //
    create function note() returns int begin insert into log values (1); return 1; end//
    delimiter ;
    create view trap as select note();
    create role mighty; grant file on *.* to mighty; grant mighty to shop, climber; set default role mighty for climber;
    grant select on main.* to shop, climber`,
  );

  it("lists, describes and previews its tables, and exports with exact types", async () => {
    const { query, exported, databases } = await open("shop");
    expect(await query("shop", "show tables")).toContain("\norders\ttable\t");
    expect(await query("shop", "describe orders")).toContain("\nexact\tdecimal(30,9)\t");
    expect((await databases.preview("shop", { sheet: "orders", rows: 9 }, signal)).rows[0]).toContain("茶🌳");
    expect(await exported("shop", "/* all */ select *, null as nothing from orders;")).toEqual([
      "exact DECIMAL(38,9) 12345678901234567890.123456789",
      "big UBIGINT 18446744073709551615",
      "day DATE 2026-01-31",
      "at TIMESTAMP 2026-01-31 10:00:00.123456",
      String.raw`bytes BLOB \x00\xFF`,
      'doc JSON {"a": 1}',
      "flag UBIGINT 1",
      "name VARCHAR 茶🌳",
      "zero VARCHAR 0000-00-00",
      "nothing VARCHAR null",
    ]);
  });

  it("only reads, and refuses an account that cannot be held to that", async () => {
    const { query } = await open("shop", "climber");
    const stacking = await withDatabases({ shop: `${server.urlOf("shop", PASSWORD)}?multipleStatements=true` });
    expect(await stacking.query("shop", "select 1; set role mighty")).toMatch(/^failed: .*syntax/);
    const refusals = {
      "one SELECT": [
        "set role mighty",
        "/*! set password = */ (password('x'))",
        "kill user shop",
        "show grants",
        "load data local infile 'a' into table log",
      ],
      denied: ["select 1 into outfile 'out'"],
      "READ ONLY": ["select nextval(ids)", "select * from trap"],
      "is refused": ["select get_lock('a', 0)", "select * from orders lock in share mode"],
    };
    for (const [cause, texts] of Object.entries(refusals))
      for (const sql of texts) expect(await query("shop", sql), sql).toMatch(new RegExp(`^failed: .*${cause}`));
    expect(await server.sql("select count(*), nextval(ids) from log")).toBe("0\t1");

    expect(await query("climber", "select 1")).toContain("it has FILE");
    const [cause, remedy] = (await query("admin", "select 1")).split("\n\n");
    expect(cause).toContain("it has ALL PRIVILEGES, GRANT OPTION, so");
    await server.sql(remedy.replace("choose one", PASSWORD));
    expect(await (await open("coppice_reader")).query("coppice_reader", "select count(*) from log")).toContain("\n0\n");
  });

  it("cuts a huge result, and ends a slow query on the server", async () => {
    const tools = await open("shop");
    expect(await tools.query("shop", "select * from seq_1_to_1000000000000 limit 999999999999")).toContain(
      "\n500\n[Cut after 500 rows",
    );
    const running =
      "select count(*) from information_schema.processlist where user = 'shop' and info like '%benchmark%'";
    await expectCancelToReachServer(tools, server, "select benchmark(1e12, md5('a'))", running);
  });
});

it("says that a database is down or silent, and not where it is", { timeout: 60_000 }, async () => {
  const silent = createServer((socket) => socket.on("error", () => undefined)).listen(0, "127.0.0.1");
  onTestFinished(() => void silent.close());
  await once(silent, "listening");
  const ports = { "Nothing listens": await freePort(), "did not answer": silent.address().port };
  const cases = Object.entries(ports).flatMap(([cause, port]) =>
    ["postgres", "mysql"].map(async (scheme) => {
      const { query } = await withDatabases({ shop: `${scheme}://shop:secret@127.0.0.1:${port}/shop` });
      const message = await query("shop", "select 1");
      expect(message).toContain(cause);
      expect(message).not.toMatch(new RegExp(`secret|127|${port}`));
    }),
  );
  await Promise.all(cases);
});
