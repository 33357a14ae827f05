// Which folder may import which. Everything may import protocol. The reasons are in docs/architecture.md.
const MAY_IMPORT = {
  "packages/protocol": [],
  "packages/agent": [],
  "packages/models": ["packages/agent"],
  "packages/workspace": [],
  "packages/tools": ["packages/agent", "packages/workspace"],
  "packages/store": [],
  "packages/runtime": ["packages/agent", "packages/models", "packages/workspace", "packages/tools", "packages/store"],
  "packages/client": [],
  "packages/library": ["packages/agent", "packages/models", "packages/client"],
  "packages/testing": ["packages/client"],
  "apps/server": ["packages/runtime"],
  "apps/web": ["packages/client"],
  "apps/channels": ["packages/client"],
  "apps/cli": ["packages/client", "apps/server", "apps/channels"],
};

const anyOf = (folders) => `^(${folders.join("|")})/`;

module.exports = {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
      name: `imports-of-${folder}`,
      severity: "error",
      from: { path: anyOf([folder]) },
      to: { path: "^(packages|apps)/", pathNot: anyOf([folder, "packages/protocol", ...allowed]) },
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
      from: { path: anyOf(["packages/protocol", "packages/agent", "packages/client", "apps/web/src"]) },
      to: { dependencyTypes: ["core"] },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
    { name: "no-unresolved-imports", severity: "error", from: {}, to: { couldNotResolve: true } },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    exclude: { path: "\\.test\\.tsx?$|^(packages|apps)/[^/]+/(test|node_modules)/" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default", "types"] },
  },
};
