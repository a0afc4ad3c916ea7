// Installs the workspace's dependencies when the lockfile has changed, then builds.
// With --quick, which is for the tests, SQLite is optimised less where it has to be compiled, in half the time.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

const PNPM = 'pnpm@10.34.9'
const INSTALL = ['install', '--frozen-lockfile', '--prod=false', '--config.confirm-modules-purge=false']
const root = new URL('..', import.meta.url)
const installedLockfile = new URL('node_modules/.pnpm/lock.yaml', root)
const quickMark = new URL('node_modules/.quick-setup', root)

function install(flags = [], variables = {}) {
  // During a global, dry-run or silent run, npm hands its own mode down to child processes through the environment.
  const inheritedMode = /^npm_config_(global|prefix|location|dry_run|install_links|omit|include|loglevel)$/i
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inheritedMode.test(name)))
  const options = { cwd: fileURLToPath(root), env: { ...inherited, ...variables }, stdio: ['ignore', 2, 2] }
  const { status } = spawnSync('npx', ['-y', PNPM, ...INSTALL, ...flags], options)
  if (status !== 0) process.exit(status ?? 1)
}

const quick = process.argv.includes('--quick')
// Everything but the tests gets the SQLite that an installed command has.
if (!quick && existsSync(quickMark)) rmSync(new URL('node_modules', root), { recursive: true })

const installed =
  existsSync(installedLockfile) && readFileSync(installedLockfile).equals(readFileSync(new URL('pnpm-lock.yaml', root)))

if (!installed) {
  console.error('Installing dependencies. This takes a few minutes where SQLite has to be compiled.')
  if (quick) {
    // pnpm would otherwise hand this build to every later install on the machine.
    install(['--config.side-effects-cache=false'], { CFLAGS: '-Og', CXXFLAGS: '-Og' })
    writeFileSync(quickMark, '')
  } else install()
}

await import('./build.mjs')
