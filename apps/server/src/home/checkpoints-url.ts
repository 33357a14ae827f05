import { CoppiceError } from "@coppice/protocol";
import type { Bucket } from "@coppice/store/bucket";

type Variables = Readonly<Record<string, string | undefined>>;

function refuse(problem: string): never {
  throw new CoppiceError("invalid_request", `COPPICE_CHECKPOINTS_URL ${problem}.`);
}

function parsed(text: string, protocols: RegExp): URL | undefined {
  const url = URL.parse(text);
  return url && protocols.test(url.protocol) && url.host && !url.username && !url.password && !url.search && !url.hash
    ? url
    : undefined;
}

/** Where `s3://bucket/prefix` is. A name with a dot does not fit Amazon's certificate, so that goes in the path. */
function addressOf({ host: name, pathname }: URL, region: string, endpoint: string | undefined): string {
  if (endpoint && !parsed(endpoint, /^https?:$/)) refuse("needs AWS_ENDPOINT_URL to be an http or https URL");
  if (endpoint) return `${endpoint.replace(/\/+$/, "")}/${name}${pathname}`;
  const host = `s3.${region}.amazonaws.com`;
  return name.includes(".") ? `https://${host}/${name}${pathname}` : `https://${name}.${host}${pathname}`;
}

/** The S3-compatible store for checkpoints, if one is set. Credentials come from the variables alone. */
export function bucketOf(variables: Variables): Bucket | undefined {
  const {
    COPPICE_CHECKPOINTS_URL: text,
    AWS_ACCESS_KEY_ID: accessKeyId,
    AWS_SECRET_ACCESS_KEY: secretAccessKey,
  } = variables;
  if (!text) return undefined;
  const given =
    parsed(text, /^(s3|https?):$/) ??
    refuse("must be a URL such as s3://bucket/prefix or https://host/bucket/prefix, with no credentials in it");
  if (!variables.COPPICE_DATABASE_URL) refuse("needs COPPICE_DATABASE_URL too");
  if (!accessKeyId || !secretAccessKey) refuse("needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
  const region = variables.AWS_REGION ?? variables.AWS_DEFAULT_REGION ?? "us-east-1";
  if (!/^[\w-]+$/.test(region)) refuse("needs AWS_REGION to be a name such as eu-west-1");
  const endpoint = variables.AWS_ENDPOINT_URL_S3 ?? variables.AWS_ENDPOINT_URL;
  const url = given.protocol === "s3:" ? addressOf(given, region, endpoint) : given.href;
  return {
    url: url.replace(/\/+$/, ""),
    region,
    accessKeyId,
    secretAccessKey,
    sessionToken: variables.AWS_SESSION_TOKEN,
  };
}
