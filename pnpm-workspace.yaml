packages:
  - packages/*
  - apps/*
  - e2e
  - bench
allowBuilds:
  esbuild: false
# Its newer types would otherwise stand in for those of the oldest Node that Coppice supports.
overrides:
  graphile-config>@types/node: 20.19.43
# On Node 22 before 22.12, pnpm would otherwise leave out the bundler's native part, which works there.
nodeVersion: 20.19.0
