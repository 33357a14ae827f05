// Which folder may import which. Everything may import protocol. The reasons are in docs/architecture.md.
const MAY_IMPORT = {
  "packages/protocol": [],
  "packages/session": [],
  "packages/agent": ["session"],
  "packages/models": ["agent"],
  "packages/machine": [],
  "packages/tools": ["agent", "machine"],
  "packages/store": ["session"],
  "packages/formats": ["session"],
  "packages/runs": ["session", "agent", "models", "machine", "tools", "store"],
  "packages/features": ["session", "agent", "models", "machine", "tools", "store", "formats", "runs"],
  "packages/client": [],
  "packages/library": ["session", "agent", "models", "client"],
  "packages/testing": ["client"],
  "apps/server": ["session", "models", "machine", "tools", "store", "runs", "features"],
  "apps/web": ["session", "client"],
  "apps/channels": ["client"],
  "apps/cli": ["client", "server", "channels", "tools"],
};

const anyOf = (folders) => `^(${folders.join("|")})/`;

module.exports = {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
      name: `imports-of-${folder}`,
      severity: "error",
      from: { path: anyOf([folder]) },
      to: {
        path: "^(packages|apps)/",
        pathNot: anyOf([folder, "packages/protocol", ...allowed.map((name) => `[^/]+/${name}`)]),
      },
    })),
    {
      name: "every-folder-has-a-rule",
      severity: "error",
      from: { path: "^(packages|apps)/", pathNot: anyOf(Object.keys(MAY_IMPORT)) },
      to: {},
    },
    {
      name: "no-node-modules-in-portable-code",
      severity: "error",
      from: {
        path: anyOf(["packages/protocol", "packages/session", "packages/agent", "packages/client", "apps/web/src"]),
        // An entry of its own, which the page never loads.
        pathNot: "^packages/session/src/slices",
      },
      to: { dependencyTypes: ["core"] },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
    { name: "no-folders-that-import-each-other", severity: "error", scope: "folder", from: {}, to: { circular: true } },
    { name: "no-unresolved-imports", severity: "error", from: {}, to: { couldNotResolve: true } },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    exclude: { path: "\\.test\\.tsx?$|^(packages|apps)/[^/]+/(test|node_modules)/" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default", "types"] },
  },
};
