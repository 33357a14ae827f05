// Guesses whether a name or a value belongs to a secret. A false positive garbles code, and a false negative leaks.

const SECRET_WORD = /^(\w*(secret|password|passwd|passphrase|apikey)s?|salt|pepper|mnemonic)$/;
/** These mean a secret at the end of a name. Elsewhere, as in `AUTH_STRATEGY`, the value decides. */
const SECRET_ENDING = /^(\w*token|(access|private|master|app)?keys?|pass|pwd?|pat|auth|authorization|credentials?)$/;
const HARMLESS_KEY = /\b(public|publishable|(sort|cache|partition|primary|foreign|storage|routing|project) key)\b/;
/** A name that ends in one of these words holds something about a secret, but not the secret itself. */
const HARMLESS_ENDING =
  /^(id|name|user|username|email|host|domain|port|url|uri|endpoint|path|file|dir|type|mode|method|provider|driver|alg|algorithm|header|prefix|issuer|audience|scopes?|region|bucket|model|version|sha|commit|revision|ttl|expiry|expiration|in|lifetime|timeout|length|limit|enabled|arn|address)$/;
const PLACEHOLDER_WORD =
  /^(your|my|our|the|an?|some|this|to|is|be|in|not|no|with|for|goes|here|put|add|enter|insert|paste|replace|change|changeme|changeit|me|it|please|set|get|real|actual|own|long|random|strong|secure|super|very|string|value|todo|tbd|none|null|undefined|true|false|needed|empty|placeholder|example|sample|dummy|fake|mock|test|testing|dev|development|local|production|live|default|demo|foo|bar|baz|abc|(my|your)?(secret|password|pass|token|key|apikey)|passwd|pwd?|api|access|auth|client|private|session|jwt|app|db|bot|sk|pk|ant|proj|ghp|xoxb|openai|anthropic|github|stripe|aws|user|username|admin|root|guest|postgres|mysql|redis|mongo|redacted|x+|0+|1(2(3(4(56?)?)?)?)?)$/;
const TEMPLATE =
  /^\$[A-Za-z_]+$|^\$[A-Z_][A-Z\d_]*$|\$[{(]|\{\{|^[#%]?\{.*\}$|^<.*>$|^\[.*\]$|^%(s|\w+%|\(\w+\)s)$|\.\.\.|…|\*\*\*|x{6}|X{6}|EXAMPLE/;

function wordsOf(text: string): string[] {
  return (
    text
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/\p{L}+|\d+/gu) ?? []
  );
}

/** What a setting's name says of its value. */
export function kindOfName(name: string): "secret" | "likely" | "harmless" | "unknown" {
  const words = wordsOf(name).filter((word) => !/^\d/.test(word));
  const last = words.at(-1) ?? "";
  if (HARMLESS_ENDING.test(last)) return "harmless";
  if (words.some((word) => SECRET_WORD.test(word))) return "secret";
  if (HARMLESS_KEY.test(words.join(" "))) return "harmless";
  if (SECRET_ENDING.test(last)) return "secret";
  return words.some((word) => SECRET_ENDING.test(word)) ? "likely" : "unknown";
}

export function isPath(value: string): boolean {
  return /^(\.{1,2}\/|~\/|[A-Z]:\\|\/(\.?[a-z_-]+|Users)(\/|$))/.test(value);
}

/** `your-key-here`, `changeme`, `${TOKEN}`, `<password>`. */
export function isPlaceholder(value: string): boolean {
  return TEMPLATE.test(value) || wordsOf(value).every((word) => PLACEHOLDER_WORD.test(word));
}

/** Whether letters and digits alternate more often than in anything that a person would make up. */
export function looksRandom(value: string): boolean {
  const turns = value.match(/\d(?=[a-zA-Z])|[a-zA-Z](?=\d)|[a-z](?=[A-Z])/g)?.length ?? 0;
  return turns >= Math.max(3, value.length / (/\d/.test(value) ? 7 : 4.5)) && !/\s/.test(value);
}

/** It is unlikely to stand in other text by chance, as `sunshine` or `1234` would. */
export function isDistinctive(value: string): boolean {
  return value.length >= 12 || (value.length >= 8 && /\p{L}/u.test(value) && /[^\p{L}\s._-]/u.test(value));
}
