import { ApiKey, baseUrlSchema, PermissionMode } from "@coppice/protocol";
import * as z from "zod";
import { OIDC_VARIABLES } from "../oidc/settings.ts";
import { DatabaseUrl } from "./database-url.ts";

const list = z
  .string()
  .default("")
  .transform((text) => text.split(/[\s,]+/).filter(Boolean));

const httpUrl = (example: string): z.ZodURL =>
  z.url({ protocol: /^https?$/, error: `must be an http or https URL, such as ${example}` });

const PORT_PROBLEM = "must be a whole number from 0 to 65535";
const IDLE_PROBLEM = "must be a number of seconds, above 0 and at most 2000000";
const WINDOW_PROBLEM = "must be a whole number of tokens, such as 32000";

const COUNT_PROBLEM = "must be a whole number from 0 to 10000";
const GRACE_PROBLEM = "must be a number of seconds from 0 to 86400";

/** A text setting that is validated by the part that uses it. */
const text = (description: string): z.ZodOptional<z.ZodString> => z.string().optional().describe(description);

/** The settings of the environment and the home's `.env`. */
export const Variables = z.object({
  PORT: z.coerce
    .number(PORT_PROBLEM)
    .int(PORT_PROBLEM)
    .min(0, PORT_PROBLEM)
    .max(65_535, PORT_PROBLEM)
    .default(4317)
    .describe("Where to listen. 0 takes a free port."),
  COPPICE_HOST: z
    .string()
    .default("127.0.0.1")
    .describe("The address to listen on. Any but loopback needs `COPPICE_TOKEN`."),
  COPPICE_WORKSPACE: z
    .string()
    .optional()
    .describe("Your own folder, for new sessions. Default: a managed workspace for each."),
  COPPICE_MACHINE: z.string().optional().describe("The machine of new sessions. Default: `local`, the server itself."),
  COPPICE_PERMISSIONS: z
    .enum(PermissionMode.options, `must be one of ${PermissionMode.options.join(", ")}`)
    .default("auto")
    .describe("The mode of new sessions."),
  COPPICE_SANDBOX_IDLE_SECONDS: z.coerce
    .number(IDLE_PROBLEM)
    .positive(IDLE_PROBLEM)
    .max(2e6, IDLE_PROBLEM)
    .default(900)
    .describe("A sandbox ends after this long unused."),
  COPPICE_CONTEXT_WINDOW: z.coerce
    .number(WINDOW_PROBLEM)
    .int(WINDOW_PROBLEM)
    .positive(WINDOW_PROBLEM)
    .optional()
    .describe("In tokens. It overrides what is known of any model."),
  COPPICE_STALL_SECONDS: z.coerce
    .number(IDLE_PROBLEM)
    .positive(IDLE_PROBLEM)
    .max(2e6, IDLE_PROBLEM)
    .optional()
    .describe(
      "How long a reply may make no progress. Default: 600, or 3600 for an `http://` server, which may read slowly.",
    ),
  COPPICE_TOKEN: ApiKey.optional().describe("The administrator's secret, which the API and the page then ask for."),
  ...OIDC_VARIABLES,
  COPPICE_DATABASE_URL: DatabaseUrl.optional().describe(
    "The PostgreSQL database that several servers share. Default: files in the home.",
  ),
  COPPICE_WORKERS: z.coerce
    .number(COUNT_PROBLEM)
    .int(COUNT_PROBLEM)
    .min(0, COUNT_PROBLEM)
    .max(10_000, COUNT_PROBLEM)
    .default(32)
    .describe("With a database, how many runs this server takes at once. With 0 it only serves the API."),
  COPPICE_GRACE_SECONDS: z.coerce
    .number(GRACE_PROBLEM)
    .min(0, GRACE_PROBLEM)
    .max(86_400, GRACE_PROBLEM)
    .default(8)
    .describe("With a database, how long a command or sub-agent may take to finish when the server is stopped."),
  COPPICE_DRAIN_SECONDS: z.coerce
    .number(GRACE_PROBLEM)
    .min(0, GRACE_PROBLEM)
    .max(86_400, GRACE_PROBLEM)
    .default(0)
    .describe("How long a stopping server goes on serving, while it says that it is not ready."),
  COPPICE_LOG_FORMAT: z
    .enum(["text", "json"], "must be text or json")
    .default("text")
    .describe("`json` logs runs and failed requests. `text` prints only what is wrong."),
  COPPICE_METRICS_TOKEN: ApiKey.optional().describe("A token that opens `/metrics` and nothing else."),
  COPPICE_ALLOWED_HOSTS: list
    .pipe(z.array(z.string().regex(/^[^/@]+$/, "must be host names separated by commas, with no http:// before them")))
    .describe("More host names that a server with no token answers to, separated by commas."),
  COPPICE_ALLOWED_ORIGINS: list
    .pipe(z.array(httpUrl("https://app.example.com").transform((url) => new URL(url).origin)))
    .describe("The origins of your own front ends, separated by commas. They get CORS."),
  COPPICE_PREVIEW_URL: httpUrl("https://previews.example.com")
    .optional()
    .describe("The domain for links to a command's port, where the page is not on `localhost`."),
  DAYTONA_API_KEY: ApiKey.optional().describe("The key for machines in Daytona."),
  OPENAI_API_KEY: ApiKey.optional().describe("The key of the providers `openai` and `responses`."),
  OPENAI_BASE_URL: baseUrlSchema("OPENAI_API_KEY")
    .optional()
    .describe("An OpenAI-compatible server. A local one needs no key. Default: https://api.openai.com/v1."),
  ANTHROPIC_API_KEY: ApiKey.optional().describe("The key of the provider `anthropic`."),
  ANTHROPIC_BASE_URL: baseUrlSchema("ANTHROPIC_API_KEY")
    .optional()
    .describe("Its server, with `/v1` or without. Default: https://api.anthropic.com."),
  MODEL_NAME: z.string().optional().describe("The default model. Default: a current one from the provider's list."),
  COPPICE_HOME: text(
    "The home, from the environment only. Default: the checkout under `npm start`, else `~/.coppice`.",
  ),
  COPPICE_URL: text("Another server for the command to use, in place of the home's own."),
  HTTPS_PROXY: text("A proxy for model servers and commands. Small letters work too."),
  HTTP_PROXY: text("The same for HTTP, and for HTTPS unless `HTTPS_PROXY` is set."),
  NO_PROXY: text(
    "Hosts and domains to reach directly, separated by commas, or `*`. No address ranges. Loopback always is.",
  ),
  TELEGRAM_BOT_TOKEN: text("Starts the Telegram bot."),
  SLACK_BOT_TOKEN: text("Starts the Slack bot."),
  SLACK_APP_TOKEN: text("The Slack app's token, with the scope `connections:write`."),
  DISCORD_BOT_TOKEN: text("Starts the Discord bot."),
  FEISHU_APP_ID: text("Starts the Feishu or Lark bot."),
  FEISHU_APP_SECRET: text("That app's secret."),
  COPPICE_CHECKPOINTS_URL: text(
    "`s3://bucket/prefix` or `https://host/bucket/prefix`, for checkpoints. Default: the database.",
  ),
  AWS_ACCESS_KEY_ID: text("The key for that bucket. No profile or instance role is read."),
  AWS_SECRET_ACCESS_KEY: text("Its secret."),
  AWS_SESSION_TOKEN: text("Its session token, if it has one."),
  AWS_REGION: text("The bucket's region. Default: us-east-1."),
  AWS_ENDPOINT_URL: text("An S3-compatible server in place of Amazon's."),
  OTEL_EXPORTER_OTLP_ENDPOINT: text("A collector to send runs to. `/v1/traces` is added."),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: text("The whole URL instead."),
  OTEL_EXPORTER_OTLP_HEADERS: text("`name=value` pairs, separated by commas. The values count as secrets."),
  OTEL_EXPORTER_OTLP_PROTOCOL: text("`http/protobuf` or `http/json`. Default: `http/protobuf`."),
  OTEL_SERVICE_NAME: text("The service's name in the spans. Default: `coppice`."),
  OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: text(
    "`true` or `SPAN_ONLY` adds the messages, masked, with about 256,000 characters of history.",
  ),
  OTEL_SDK_DISABLED: text("`true` turns the export off."),
});
