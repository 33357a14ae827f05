// Constants shared by the server, the supervisor and Node programs in a sandbox. The ports are above the range that
// Linux assigns automatically.

/** The server's gate, as the sandbox sees it. */
export const GATE_SOCKET = "/run/coppice/gate";
/** Leads to the gate, for programs that take a proxy. */
export const PROXY_PORT = 61_080;
/**
 * For Node programs, which ignore proxies: they send a host to this port, and get back a local port that leads there.
 */
export const DIAL_PORT = 61_081;
/** On a request for a tunnel: the program believes that it is connecting directly. */
export const DIRECT_HEADER = "coppice-direct";
/** On a request for a tunnel: it is for the visitors to this port of the sandbox. */
export const PUBLISH_HEADER = "coppice-publish";
/** On a request for a tunnel: it is for the visitor who has this ticket. */
export const TICKET_HEADER = "coppice-ticket";
export const TUNNEL_OPEN = "HTTP/1.1 200 OK\r\n\r\n";

/** A port in the sandbox that leads to a host outside. */
export interface Forward {
  address: string;
  port: number;
  to: string;
}

/** What the supervisor's relay is to listen on. */
export interface Ports {
  forwards: Forward[];
  /** The sandbox's own servers are shown outside. */
  publishes: boolean;
}
