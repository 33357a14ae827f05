/** Gives a function that takes the tokens out of a text, also where they stand in an address. */
export function redacting(tokens: string[]): (text: string) => string {
  const forms = tokens.flatMap((token) => [token, encodeURIComponent(token)]);
  return (text) => forms.reduce((rest, form) => rest.replaceAll(form, "[redacted]"), text);
}
