packages:
  - packages/*

onlyBuiltDependencies:
  - better-sqlite3
  - esbuild

# 13 crashes on Node 20. npm picks between the two by `engines`; pnpm does not.
overrides:
  better-sqlite3: ^12.11.1
