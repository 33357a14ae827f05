import { code, codeBlock } from "./markdown.ts";
import { type Rule, use } from "./rule.ts";

const PORT = 8123;
const SERVER = "dev-server.cjs";
const SOURCE = `const { readdirSync } = require("node:fs");
const escaped = (text) => text.replace(/[&<]/g, (character) => \`&#\${character.charCodeAt(0)};\`);

require("node:http")
  .createServer((request, response) => {
    console.log(request.method, request.url);
    const items = readdirSync(".").map((name) => \`<li>\${escaped(name)}</li>\`);
    response.setHeader("content-type", "text/html; charset=utf-8");
    response.end(\`<title>Dev server</title><h1>Hello from the workspace</h1><ul>\${items.join("")}</ul>\`);
  })
  .listen(${PORT}, "127.0.0.1", () => console.log("Listening on port ${PORT}"));
`;
const SHOWN_CHARACTERS = 1500;

export const WEB_RULES: Rule[] = [
  {
    patterns: [
      /^(?:start|run|launch) (?:an? |the )?(?:tiny )?(?:dev(?:elopment)? |web )?server$/i,
      /^(?:启动|运行)(?:一个)?(?:开发)?服务器$/,
    ],
    example: ["start a dev server", "启动开发服务器"],
    plan: ["write_file", "bash"],
    *play(_, say) {
      yield* use("write_file", { path: SERVER, content: SOURCE });
      yield* use("bash", { command: `node ${SERVER}`, background: true, port: PORT });
      return say(
        `${code(SERVER)} is running in the background. Above the input are its output, a link to its page, and Stop.`,
        `${code(SERVER)} 正在后台运行。输入框上方有它的输出、页面链接和停止按钮。`,
      );
    },
  },
  {
    patterns: [/^(?:(?:fetch|read|open|get) |(?:抓取|获取|读取|打开)\s*)?(?<url>https?:\/\/\S+)$/i],
    example: ["fetch https://example.com", "抓取 https://example.com"],
    *play({ url = "" }, say) {
      const page = (yield* use("fetch_url", { url })).replace(/^.*\n+/, "");
      const shown = codeBlock(page.slice(0, SHOWN_CHARACTERS), "page.md");
      return `${say(`${code(url)} begins like this, as Markdown:`, `${code(url)} 的开头（Markdown）：`)}\n\n${shown}`;
    },
  },
];
