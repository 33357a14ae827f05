// A real OpenSSH server on a free port of the loopback address, which lets in the user who runs the tests.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import type { SshSettings } from "@coppice/protocol";
import { freePort } from "./free-port.ts";
import { type RunningTest, skipForLackOf } from "./skipping.ts";

const SSHD = "/usr/sbin/sshd";

export interface SshServer {
  /** An entry for `machines`. It leads through a relay, which stands for the network. */
  settings: SshSettings & Required<Pick<SshSettings, "port" | "identityFile" | "knownHostsFile" | "root">>;
  /** How many bytes have crossed the relay. */
  bytes: { sent: number; received: number };
  /** `cut` closes the connections and refuses new ones. `silent` keeps them, and passes nothing on. */
  setNetwork(state: "up" | "cut" | "silent"): void;
  stop(): Promise<void>;
}

export function requireSshServer(test: RunningTest): void {
  if (!existsSync(SSHD)) skipForLackOf("OpenSSH's server", test);
}

async function whenListening(server: ChildProcess): Promise<void> {
  let log = "";
  await new Promise<void>((resolve, reject) => {
    server.stderr?.on("data", (text) => {
      log = (log + text).slice(-4000);
      if (log.includes("Server listening")) resolve();
    });
    server.once("close", () => reject(new Error(`sshd did not start: ${log}`)));
  });
}

/** `delayMs` is that of a round trip. `path` is the PATH that commands get. */
export async function startSshServer({ delayMs = 0, path = process.env.PATH } = {}): Promise<SshServer> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "coppice-ssh-")));
  const at = (name: string): string => join(folder, name);
  // When run as root, sshd requires this folder.
  if (process.getuid?.() === 0) mkdirSync("/run/sshd", { recursive: true });
  for (const name of ["host", "client"]) execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", at(name)]);
  const innerPort = await freePort();
  const config = [
    ...[`ListenAddress 127.0.0.1:${innerPort}`, `HostKey ${at("host")}`, `AuthorizedKeysFile ${at("client.pub")}`],
    ...["StrictModes no", "PidFile none", "PasswordAuthentication no", "AcceptEnv *"],
    `SetEnv "PATH=${path}" "HOME=${at("home")}"`,
  ];
  writeFileSync(at("config"), config.join("\n"));
  mkdirSync(at("home"));
  const server = spawn(SSHD, ["-D", "-e", "-f", at("config")], { stdio: ["ignore", "ignore", "pipe"] });
  await whenListening(server);

  const sockets = new Set<Socket>();
  const bytes = { sent: 0, received: 0 };
  let network = "up";
  const later = (work: () => void): unknown => (delayMs ? setTimeout(work, delayMs / 2) : work());
  const carry = (from: Socket, to: Socket, count: keyof typeof bytes): void => {
    sockets.add(from.setNoDelay());
    from.on("error", () => undefined);
    from.on("close", () => sockets.delete(from) && network !== "silent" && later(() => to.end()));
    from.on("data", (data) => {
      bytes[count] += data.length;
      if (network === "up") later(() => to.write(data));
    });
  };
  const relay = createServer((client) => {
    if (network === "cut") return void client.destroy();
    const inner = connect(innerPort, "127.0.0.1");
    carry(client, inner, "sent");
    carry(inner, client, "received");
  });
  const port = await freePort();
  await once(relay.listen(port, "127.0.0.1"), "listening");
  writeFileSync(at("known_hosts"), `[127.0.0.1]:${port} ${readFileSync(at("host.pub"))}`);

  const setNetwork: SshServer["setNetwork"] = (state) => {
    network = state;
    if (state === "cut") for (const socket of sockets) socket.destroy();
  };
  const files = { identityFile: at("client"), knownHostsFile: at("known_hosts"), root: at("root") };
  return {
    settings: { type: "ssh", host: "127.0.0.1", port, user: userInfo().username, ...files },
    bytes,
    setNetwork,
    async stop() {
      setNetwork("cut");
      relay.close();
      if (server.kill()) await once(server, "exit");
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
