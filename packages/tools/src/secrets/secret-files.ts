// Which files hold secrets, and which of their values are secret.
import { parse as parseDotEnv } from "dotenv";
import { isDistinctive, isPath, isPlaceholder, kindOfName, looksRandom } from "./guesses.ts";
import type { Secret } from "./known-values.ts";
import { KEY_HEADER } from "./shapes.ts";

const DOT_ENV = /(^|\/)(\.env([._-][^/]*|rc)?|[^/]+\.env|\.flaskenv|\.dev\.vars[^/]*)$/i;
const CREDENTIALS =
  /(^|\/)([._]netrc|\.(npmrc|yarnrc(\.yml)?|pypirc|pgpass|my\.cnf|git-credentials|dockercfg|s3cfg|boto|terraformrc|vault-token|secrets)|pip\.conf|nuget\.config|auth\.json|kubeconfig[^/]*|\.(aws|kube|docker)\/config(\.json)?|\.m2\/settings\.xml|gradle\.properties|local\.settings\.json|([^/]*[._-])?(credentials|secrets?)(\.[\w-]+)?\.(json|ya?ml|toml|ini|properties|txt)|credentials|(client_secret|[^/]*(service[_-]?account|adminsdk))[^/]*\.json|[^/]+\.tfvars(\.json)?)$/i;
const KEY = /(^|\/)(id_(rsa|dsa|ecdsa|ed25519)[^/.]*|[^/]+\.(pem|key|p8|ppk))$/i;
const SOURCE_CODE = /\.([cm]?[jt]sx?|py|rb|go|rs|php|md)$/i;
const EXAMPLE = /[._-](example|sample|template|dist|defaults?)\b[^/]*$/i;

/** A name and a value, as INI, YAML, JSON, TOML and shells write them. One that is commented out counts too. */
const PAIR =
  /(?<![\w.-])([\w.-]{1,100})["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|(?!\/)([^\s"'{[|>].*?)(?=\s#|\s\w+=|,\s*["']|\s*$))/gm;
const PROSE_COMMENT = /^[ \t]*#(?![# ]*(export )?[\w.-]+( ?=|: \S+$)).*$/gm;
/** Within a URL or a connection string. */
const PARAMETER = /(?:^|[?&;])\s*([\w ]{1,40})=([^&;\s]+)/g;
const URL_USER = /:\/\/([^\s:/@]*)(?::(\S+))?@/;
const OWN_SYNTAX: [file: RegExp, secret: RegExp][] = [
  [/netrc$/i, /\b(password)\s+(\S+)/g],
  [/\.pgpass$/i, /^(?:[^:\n]*:){3}([^:\n]*):(.+)$/gm],
  [/\.xml$/i, /<(password|passphrase)>([^<\n]+)</g],
  [/nuget\.config$/i, /Password" (value)="([^"\n]+)"/gi],
  [/\.ppk$/i, /()(?<=Private-Lines: \d+\n)([A-Za-z\d+/=\n]+)\n/g],
  // The whole file is one value, as Rails's master.key is.
  [/(\.key|\.txt|-token)$/i, /^()\s*([\w+/=.-]{16,})\s*$/g],
];

export const SECRET_FILE = new RegExp(
  `(${DOT_ENV.source}|${CREDENTIALS.source}|${KEY.source})(?<!${SOURCE_CODE.source})`,
  "i",
);

export function isSecretFile(path: string): boolean {
  return SECRET_FILE.test(path);
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Only the parts of a URL that grant access. */
function* secretsInUrl(name: string, url: string): Generator<Secret> {
  const [, user = "", password] = URL_USER.exec(url) ?? [];
  if (password) yield* [password, decoded(password)].map((value) => ({ name: user, value }));
  if (user.length >= 20 && looksRandom(user)) yield { value: user };
  if (!/hook/i.test(name)) return;
  const last = url.split("/").slice(3).at(-1) ?? "";
  if (last.length >= 16 && looksRandom(last)) yield { value: last };
}

function* secretsInSetting(name: string, value: string): Generator<Secret> {
  const isUrl = /^[\w+:.-]+:\/\//.test(value);
  if (isUrl) yield* secretsInUrl(name, value);
  if (isUrl || /^[\w ]+=[^;]*;[\w ]+=/.test(value)) {
    for (const [, key = "", part = ""] of value.matchAll(PARAMETER))
      if (key === "sig" || kindOfName(key) === "secret") yield { name: key, value: part };
    return;
  }
  // Of JSON and of a private key, the other rules find the parts that matter.
  if (/^\s*[{[]\s*["{]|-----BEGIN/.test(value)) return;
  if (isPath(value) || /^(\d{1,3}[smhd]?|on|off|yes)$/i.test(value)) return;
  const isRandom = /^[\w+/=.:-]+$/.test(value) && looksRandom(value);
  const isSecret = { secret: true, likely: isRandom, unknown: isRandom && value.length >= 20, harmless: false };
  if (isSecret[kindOfName(name)]) yield { name, value };
}

function* privateKeyLinesIn(text: string): Generator<Secret> {
  for (const header of text.matchAll(KEY_HEADER)) {
    const [body = ""] = text.slice(header.index + header[0].length).split("-----", 1);
    for (const value of body.split(/\s|\\+[nr]/)) if (/^[A-Za-z\d+/]{8,}=*$/.test(value)) yield { value };
  }
}

function* candidatesIn(path: string, text: string): Generator<Secret> {
  yield* privateKeyLinesIn(text);
  for (const [file, secret] of OWN_SYNTAX)
    if (file.test(path)) for (const [, name, value = ""] of text.matchAll(secret)) yield { name, value };
  if (KEY.test(path)) return;
  if (DOT_ENV.test(path))
    for (const [name, value] of Object.entries(parseDotEnv(text))) yield* secretsInSetting(name, value);
  for (const [, name = "", double, single, bare] of text.replace(PROSE_COMMENT, "").matchAll(PAIR))
    yield* secretsInSetting(name, double ?? single ?? bare?.replace(/[,;]$/, "") ?? "");
  for (const [url] of text.matchAll(/\b\w{1,20}:\/\/[^\s"']+/g)) yield* secretsInUrl("", url);
}

/** The secrets in the text of a file for which `isSecretFile` holds. */
export function secretsIn(path: string, text: string): Secret[] {
  const isExample = EXAMPLE.test(path);
  return [...candidatesIn(path, text.replace(/\r\n?/g, "\n"))].filter(
    ({ value }) => !isPlaceholder(value) && (!isExample || (isDistinctive(value) && looksRandom(value))),
  );
}
