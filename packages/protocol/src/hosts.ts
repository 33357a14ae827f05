import * as z from "zod";

/** A host's name or address in normalized form. Without a port it stands for every port. */
export interface Place {
  name: string;
  port?: number;
}

const SHAPE = /^(\*\.(?=[\w-]+\.[\w-]))?([\w-]+(?:\.[\w-]+)*\.?|\[[\da-f:.]+\])(?::(\d{1,5}))?$/i;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Undefined for what is no host. */
export function parseHost(text: string): Place | undefined {
  const [, wildcard = "", host, digits] = (text.length <= 260 && SHAPE.exec(text)) || [];
  const port = digits === undefined ? undefined : Number(digits);
  if (!host || !URL.canParse(`http://${host}`) || port === 0 || (port ?? 0) > 65_535) return undefined;
  return { name: wildcard + new URL(`http://${host}`).hostname.replace(/\.$/, ""), port };
}

/** Of an http or https URL. */
export function portOf({ port, protocol }: URL): number {
  return Number(port) || (protocol === "https:" ? 443 : 80);
}

export function formatHost({ name, port }: Place): string {
  return port ? `${name}:${port}` : name;
}

export function isLoopbackName(name: string): boolean {
  return LOOPBACK.test(name);
}

/** Whether one of the `allowed` hosts covers everything that `wanted` stands for. */
export function hostsCover(allowed: readonly string[], wanted: string): boolean {
  const place = parseHost(wanted);
  return allowed.map(parseHost).some((each) => {
    if (!each || !place || (each.port && each.port !== place.port)) return false;
    if (each.name.startsWith("*.")) return place.name.endsWith(each.name.slice(1));
    return each.name === place.name || (isLoopbackName(each.name) && isLoopbackName(place.name));
  });
}

export const Host = z
  .string()
  .refine(parseHost, "must be a host such as example.com, *.example.com or localhost:5432, with no https:// or path");
