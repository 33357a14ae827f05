import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { freePort } from "./free-port.ts";
import { REPOSITORY } from "./product.ts";
import { type RunningTest, skipForLackOf } from "./skipping.ts";

export interface Nginx {
  port: number;
  /** The name in its configuration and in its certificate. */
  host: string;
  certificate: string;
  /** How long it lets the server be silent. */
  readTimeoutMs: number;
  stop(): Promise<void>;
}

const TEMPORARY_FOLDERS = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];

function findNginx(): string | undefined {
  return ["nginx", "/usr/sbin/nginx"].find((command) => spawnSync(command, ["-v"]).status === 0);
}

export function requireNginx(test: RunningTest): void {
  if (!findNginx() || spawnSync("openssl", ["version"]).status !== 0) skipForLackOf("nginx and openssl", test);
}

function settingOf(directive: string, site: string): string {
  const value = new RegExp(`^\\s*${directive} ([^\\s;]+)`, "m").exec(site)?.[1];
  if (!value) throw new Error(`The configuration in docs/guides/hosting.md has no ${directive}.`);
  return value;
}

/** Runs nginx before one or two servers with the site in docs/guides/hosting.md. Only its addresses and certificate are replaced. */
export async function startNginx(...urls: string[]): Promise<Nginx> {
  const site = /```nginx\n(.*?)```/s.exec(readFileSync(join(REPOSITORY, "docs/guides/hosting.md"), "utf8"))?.[1] ?? "";
  const host = settingOf("server_name", site);
  const folder = mkdtempSync(join(tmpdir(), "coppice-nginx-"));
  // Started by root, its workers run as another user.
  chmodSync(folder, 0o755);
  const at = (name: string): string => join(folder, name);
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=${host} -addext subjectAltName=DNS:${host}`;
  execFileSync("openssl", [...request.split(" "), "-keyout", at("key"), "-out", at("certificate")], { stdio: "pipe" });

  const port = await freePort();
  const here = {
    listen: `127.0.0.1:${port}`,
    ssl_certificate: at("certificate"),
    ssl_certificate_key: at("key"),
  };
  const localSite = Object.entries(here).reduce(
    (text, [directive, value]) =>
      text.replaceAll(`${directive} ${settingOf(directive, site)}`, `${directive} ${value}`),
    site.replace(/server coppice-(\d):4317(.*)/g, (_line, number: string, options: string) => {
      const url = urls[Number(number) - 1];
      return url ? `server ${new URL(url).host}${options}` : "";
    }),
  );
  // Debian's own nginx.conf turns gzip on too.
  const http = [
    `access_log ${at("access")};`,
    "gzip on;",
    ...TEMPORARY_FOLDERS.map((name) => `${name}_temp_path ${at(name)};`),
  ];
  writeFileSync(at("nginx.conf"), `daemon off; pid ${at("pid")}; events {} http { ${http.join(" ")}\n${localSite} }`);

  const child = spawn(findNginx() ?? "nginx", ["-e", at("errors"), "-c", at("nginx.conf")], { stdio: "ignore" });
  const exited = once(child, "exit");
  // It writes its process id once it listens.
  while (!existsSync(at("pid"))) {
    if (child.exitCode !== null) throw new Error(`nginx exited: ${readFileSync(at("errors"), "utf8")}`);
    await setTimeout(10);
  }
  return {
    port,
    host,
    certificate: readFileSync(at("certificate"), "utf8"),
    readTimeoutMs: Number.parseInt(settingOf("proxy_read_timeout", site.slice(site.indexOf("location ~"))), 10) * 1000,
    async stop() {
      child.kill();
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
