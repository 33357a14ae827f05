import { createServer } from "node:http";

/** Listens on a free port of loopback, and prints the address. */
export function serve(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1", () => {
    console.log(`http://127.0.0.1:${server.address().port}`);
  });
}
