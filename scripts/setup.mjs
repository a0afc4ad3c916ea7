// Installs the workspace's dependencies when the lockfile has changed, then builds.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

const PNPM = 'pnpm@10.34.9'
const root = new URL('..', import.meta.url)
const installedLockfile = new URL('node_modules/.pnpm/lock.yaml', root)

const installed =
  existsSync(installedLockfile) && readFileSync(installedLockfile).equals(readFileSync(new URL('pnpm-lock.yaml', root)))

if (!installed) {
  console.error('Installing dependencies. This takes a few minutes where SQLite has to be compiled.')
  // During a global, dry-run or silent run, npm hands its own mode down to child processes through the environment.
  const inheritedMode = /^npm_config_(global|prefix|location|dry_run|install_links|omit|include|loglevel)$/i
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inheritedMode.test(name)))
  const install = ['-y', PNPM, 'install', '--frozen-lockfile', '--prod=false', '--config.confirm-modules-purge=false']
  const { status } = spawnSync('npx', install, { cwd: fileURLToPath(root), env, stdio: ['ignore', 2, 2] })
  if (status !== 0) process.exit(status ?? 1)
}

await import('./build.mjs')
