import type { LanguageFn } from "highlight.js";

export interface Language {
  /** Its name in highlight.js, then its aliases and file endings. */
  names: [string, ...string[]];
  /** The languages that its code often holds. */
  embeds?: string[];
  load(): Promise<{ default: LanguageFn }>;
}

/** The common languages of highlight.js. Together they are 30 KB, so each loads when code in it is shown. */
const LANGUAGES: Language[] = [
  { names: ["arduino", "ino"], load: () => import("highlight.js/lib/languages/arduino") },
  { names: ["bash", "sh", "zsh"], load: () => import("highlight.js/lib/languages/bash") },
  { names: ["c", "h"], load: () => import("highlight.js/lib/languages/c") },
  {
    names: ["cpp", "cc", "c++", "h++", "hpp", "hh", "hxx", "cxx"],
    load: () => import("highlight.js/lib/languages/cpp"),
  },
  { names: ["csharp", "cs", "c#"], load: () => import("highlight.js/lib/languages/csharp") },
  { names: ["css"], load: () => import("highlight.js/lib/languages/css") },
  { names: ["diff", "patch"], load: () => import("highlight.js/lib/languages/diff") },
  { names: ["go", "golang"], load: () => import("highlight.js/lib/languages/go") },
  { names: ["graphql", "gql"], load: () => import("highlight.js/lib/languages/graphql") },
  { names: ["ini", "toml"], load: () => import("highlight.js/lib/languages/ini") },
  { names: ["java", "jsp"], load: () => import("highlight.js/lib/languages/java") },
  {
    names: ["javascript", "js", "jsx", "mjs", "cjs"],
    embeds: ["xml"],
    load: () => import("highlight.js/lib/languages/javascript"),
  },
  { names: ["json", "jsonc", "json5"], load: () => import("highlight.js/lib/languages/json") },
  { names: ["kotlin", "kt", "kts"], load: () => import("highlight.js/lib/languages/kotlin") },
  { names: ["less"], load: () => import("highlight.js/lib/languages/less") },
  { names: ["lua", "pluto"], load: () => import("highlight.js/lib/languages/lua") },
  { names: ["makefile", "mk", "mak", "make"], load: () => import("highlight.js/lib/languages/makefile") },
  {
    names: ["markdown", "md", "mkdown", "mkd"],
    embeds: ["xml"],
    load: () => import("highlight.js/lib/languages/markdown"),
  },
  {
    names: ["objectivec", "mm", "objc", "obj-c", "obj-c++", "objective-c++"],
    load: () => import("highlight.js/lib/languages/objectivec"),
  },
  { names: ["perl", "pl", "pm"], load: () => import("highlight.js/lib/languages/perl") },
  { names: ["php"], load: () => import("highlight.js/lib/languages/php") },
  { names: ["php-template"], embeds: ["xml", "php"], load: () => import("highlight.js/lib/languages/php-template") },
  { names: ["python", "py", "gyp", "ipython"], load: () => import("highlight.js/lib/languages/python") },
  { names: ["python-repl", "pycon"], embeds: ["python"], load: () => import("highlight.js/lib/languages/python-repl") },
  { names: ["r"], load: () => import("highlight.js/lib/languages/r") },
  { names: ["ruby", "rb", "gemspec", "podspec", "thor", "irb"], load: () => import("highlight.js/lib/languages/ruby") },
  { names: ["rust", "rs"], load: () => import("highlight.js/lib/languages/rust") },
  { names: ["scss"], load: () => import("highlight.js/lib/languages/scss") },
  {
    names: ["shell", "console", "shellsession"],
    embeds: ["bash"],
    load: () => import("highlight.js/lib/languages/shell"),
  },
  { names: ["sql"], load: () => import("highlight.js/lib/languages/sql") },
  { names: ["swift"], load: () => import("highlight.js/lib/languages/swift") },
  {
    names: ["typescript", "ts", "tsx", "mts", "cts"],
    embeds: ["xml"],
    load: () => import("highlight.js/lib/languages/typescript"),
  },
  { names: ["vbnet", "vb"], load: () => import("highlight.js/lib/languages/vbnet") },
  { names: ["wasm"], load: () => import("highlight.js/lib/languages/wasm") },
  {
    names: ["xml", "html", "xhtml", "rss", "atom", "xjb", "xsd", "xsl", "plist", "wsf", "svg"],
    embeds: ["css", "javascript"],
    load: () => import("highlight.js/lib/languages/xml"),
  },
  { names: ["yaml", "yml"], load: () => import("highlight.js/lib/languages/yaml") },
];

/** `name` is a language's name or a file ending. */
export function languageOf(name: string): Language | undefined {
  return LANGUAGES.find(({ names }) => names.includes(name.toLowerCase()));
}
