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
