packages:
  - packages/*
  - apps/*
  - e2e
  - bench
allowBuilds:
  esbuild: false
