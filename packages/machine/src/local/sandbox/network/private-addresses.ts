import { BlockList, isIP } from "node:net";
import { networkInterfaces } from "node:os";

const LOCAL = ["127.0.0.0/8", "0.0.0.0/8", "169.254.0.0/16", "::/127", "fe80::/10"];
/** 198.18.0.0/15 is left out, since proxies that answer DNS themselves resolve every public name to that range. */
const PRIVATE = [
  ...LOCAL,
  ...["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "192.0.0.0/24", "224.0.0.0/3"],
  ...["::/96", "64:ff9b:1::/48", "fc00::/7", "fec0::/10", "ff00::/8"],
];

/** `address` may stand in brackets. A name is in no range. */
function isIn(ranges: string[], address: string): boolean {
  const list = new BlockList();
  for (const [start = "", bits] of ranges.map((range) => range.split("/"))) {
    if (isIP(start) === 6) list.addSubnet(start, Number(bits), "ipv6");
    else {
      list.addSubnet(start, Number(bits));
      // The same range, as NAT64 spells it.
      list.addSubnet(`64:ff9b::${start}`, 96 + Number(bits), "ipv6");
    }
  }
  const bare = address.replace(/^\[|\]$/g, "");
  return isIP(bare) > 0 && list.check(bare, isIP(bare) === 6 ? "ipv6" : "ipv4");
}

/** Loopback or link-local. */
export function isLocalAddress(address: string): boolean {
  return isIn(LOCAL, address);
}

/** Whether a normalized host name is plainly this machine or on a private network. Makes no DNS lookup. */
export function isPrivateHost(name: string): boolean {
  const own = Object.values(networkInterfaces()).flatMap((addresses = []) =>
    addresses.map(({ address, family }) => `${address}/${family === "IPv6" ? 128 : 32}`),
  );
  return name === "localhost" || isIn([...PRIVATE, ...own], name);
}
