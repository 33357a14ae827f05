export const STYLE = `
:root { color-scheme: light dark; --page: #fff; --panel: #f5f6f4; --line: #d9ddd6; --text: #1d211c; --quiet: #5d655a;
  --accent: #286b3a; --bad: #b3261e; --mono: 12.5px/1.5 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; }
@media (prefers-color-scheme: dark) {
  :root { --page: #141713; --panel: #1d211c; --line: #343a32; --text: #e4e8e1; --quiet: #9da699; --accent: #7fc98f; --bad: #f2948c; }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; display: grid; grid-template-columns: 19rem minmax(0, 1fr); background: var(--page); color: var(--text);
  font: 15px/1.55 system-ui, sans-serif; overflow-wrap: anywhere; }
header { position: sticky; top: 0; height: 100vh; overflow: auto; padding: 1.25rem; background: var(--panel); border-right: 1px solid var(--line); }
header h1 { margin: 0; font-size: 1.1rem; line-height: 1.3; }
main { width: 100%; max-width: 54rem; margin: 0 auto; padding: 0.5rem 1.5rem 4rem; }
section + section:has(> :not([hidden])) { content-visibility: auto; contain-intrinsic-size: auto 10000px; }
nav h2, article > h2, .subagent > h2, .user h2 { margin: 1rem 0 0.25rem; color: var(--quiet); font-size: 0.78rem; font-weight: 600; }
button { border: 0; border-radius: 6px; background: none; color: inherit; font: inherit; cursor: pointer; }
button:hover:enabled { background: var(--line); }
button:disabled { opacity: 0.35; cursor: default; }
nav button { display: block; width: 100%; margin: 2px 0; padding: 0.4rem 0.7rem; text-align: left; font-size: 0.9rem; }
nav button[aria-current="true"] { background: var(--page); box-shadow: inset 3px 0 var(--accent); }
nav button > * { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
small, .quiet { color: var(--quiet); font-size: 0.8rem; }
a { color: var(--accent); }
img { max-width: 100%; max-height: 28rem; }
mark { display: inline-block; margin: 0.5rem 0.3rem 0 0; padding: 0 0.5rem; border: 1px solid; border-radius: 1rem; background: none; color: var(--accent); font-size: 0.75rem; }
.fork { display: flex; align-items: center; gap: 0.4rem; margin-top: 1.25rem; color: var(--accent); font-size: 0.8rem; }
.fork::before, .fork::after { content: ""; flex: 1; border-top: 1px solid var(--line); }
.fork button { width: 1.75rem; height: 1.75rem; font-size: 1.1rem; line-height: 1; }
.user { margin: 1rem 0; padding: 0.6rem 0.9rem; border-left: 3px solid var(--accent); border-radius: 6px; background: var(--panel); }
.user h2, .user p { margin: 0; white-space: pre-wrap; }
.prose > :first-child { margin-top: 0; }
.prose :is(h1, h2, h3, h4) { font-size: 1.05rem; }
.prose :is(p, ul, ol) { margin-bottom: 0.6rem; }
code, pre, dl { font: var(--mono); }
.prose :not(pre) > code { padding: 0.1em 0.3em; border-radius: 4px; background: var(--panel); }
pre { margin: 0.5rem 0; padding: 0.6rem 0.8rem; overflow: auto; border-radius: 6px; background: var(--panel); }
blockquote { margin: 0.5rem 0; padding-left: 0.9rem; border-left: 3px solid var(--line); color: var(--quiet); }
table { display: block; overflow: auto; border-collapse: collapse; overflow-wrap: normal; }
th, td { padding: 0.25rem 0.7rem; border: 1px solid var(--line); text-align: left; }
details { margin: 0.3rem 0; border: 1px solid var(--line); border-radius: 6px; font-size: 0.85rem; }
summary { display: flex; align-items: baseline; gap: 0.6rem; padding: 0.3rem 0.7rem; color: var(--quiet); cursor: pointer; white-space: nowrap; }
summary::before { content: "▸"; }
[open] > summary::before { content: "▾"; }
summary b { color: var(--text); }
summary code { flex: 1; overflow: hidden; text-overflow: ellipsis; }
details > :not(summary) { margin: 0.3rem 0.7rem 0.7rem; }
.tool pre, dl { max-height: 30rem; overflow: auto; white-space: pre-wrap; }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 0.15rem 0.9rem; }
dt { color: var(--quiet); }
dd { margin: 0; }
.run { margin-bottom: 0.75rem; border-color: transparent; font-size: 0.78rem; }
.run > summary { padding-left: 0; }
.run > summary :is(b, code) { color: inherit; font: inherit; }
.finding { margin: 0.3rem 0; padding: 0.3rem 0.7rem; border-left: 3px solid var(--quiet); background: var(--panel); font-size: 0.85rem; }
.finding b { display: inline-block; margin-right: 0.3rem; }
.finding b::first-letter { text-transform: uppercase; }
.fault { border-color: var(--bad); }
.subagent { padding-left: 0.8rem; border-left: 2px solid var(--line); }
p.trouble, .fault b, .trouble > summary :is(b, span) { color: var(--bad); }
@media (max-width: 50rem), print {
  body { display: block; }
  header { position: static; height: auto; max-height: 45vh; border-right: 0; }
}
`;
