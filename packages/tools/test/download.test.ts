import { once } from "node:events";
import { createServer, get } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { download } from "../src/web/download.ts";
import { hostOf } from "../src/web/urls.ts";

test("a private address is known in each of its spellings", () => {
  const isPrivate = (host: string) => hostOf(new URL(`http://${host}/`)).isPrivate;
  const privates = `localhost. 0x7f.1 0 10.1.2.3 172.31.0.1 192.168.0.1 100.100.100.200 2852039166 [::1] [::]
    [::ffff:10.0.0.1] [64:ff9b::a9fe:a9fe] [fd00:ec2::254] [fe80::1]`;
  expect(privates.split(/\s+/).filter((host) => !isPrivate(host))).toEqual([]);
  expect(["example.com", "172.32.0.1", "198.18.0.5", "[64:ff9b::808:808]"].filter(isPrivate)).toEqual([]);
  expect(["https://Example.com./a", "https://10.0.0.1"].map((url) => hostOf(new URL(url)).host)).toEqual([
    "example.com",
    "10.0.0.1:443",
  ]);
});

test("a name that leads to a private address asks for that address, and a silent server is given up", async () => {
  const server = createServer(() => undefined).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  // In place of DNS: every name leads to the server above.
  const sandbox = {
    async get({ admit, signal }) {
      await admit({ name: "127.0.0.1", port });
      return (await once(get({ host: "127.0.0.1", port, signal }), "response"))[0];
    },
  };
  const answered = (action: string) => {
    const permitAlso = async ({ url }) => ({ action, reason: `Asked for ${url}.` });
    return download(new URL("http://wiki.test/a"), { sandbox, permitAlso, signal: new AbortController().signal }, 0.2);
  };
  await expect(answered("block")).rejects.toThrow(
    `wiki.test leads to 127.0.0.1:${port}. Asked for http://127.0.0.1:${port}/a.`,
  );
  await expect(answered("allow")).rejects.toThrow("did not answer within");
});
