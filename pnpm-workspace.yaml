packages:
  - packages/*
  - apps/*
  - e2e
allowBuilds:
  esbuild: false
