// npm run test:install -- [arguments for vitest]
// Installs the working tree in each way that a user can, then tests each installed command.
import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { cleanEnvironment, scratchFolder } from '../support/scratch.ts'

const ROOT = fileURLToPath(new URL('../..', import.meta.url))
/** Where Debian's ccache stands in for the compilers. Its cache is in the scratch home, so the first compile is real. */
const CCACHE_COMPILERS = '/usr/lib/ccache'
const NETWORK_SETTING = /^(https?_proxy|no_proxy|NODE_EXTRA_CA_CERTS|npm_config_registry)$/i

const scratch = scratchFolder()
const clone = join(scratch, 'clone')
const env = installEnvironment(join(scratch, 'home'))

try {
  commitWorkingTree()
  install('git', '--install-links', `git+${pathToFileURL(clone)}`)
  install('clone', '--install-links', '.')
  const [{ filename }] = JSON.parse(run('npm', 'pack', '--json'))
  install('tarball', `./${filename}`)
  // An installed command must not lean on where it came from.
  rmSync(clone, { recursive: true })

  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--project', 'install', ...process.argv.slice(2)]
  const withInstalls = { ...env, HANDSHAKE_TEST_INSTALLS: join(scratch, 'installs') }
  process.exitCode = spawnSync(process.execPath, vitest, { cwd: ROOT, env: withInstalls, stdio: 'inherit' }).status ?? 1
} finally {
  rmSync(scratch, { recursive: true, force: true })
}

/** A scratch home that keeps only npm's own settings and cache. */
function installEnvironment(home: string): NodeJS.ProcessEnv {
  const setting = (name: string): string => execFileSync('npm', ['config', 'get', name], { encoding: 'utf8' }).trim()
  mkdirSync(home)
  return {
    ...cleanEnvironment(home),
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => NETWORK_SETTING.test(name))),
    // `npm run` puts this workspace's tools on PATH, and a user has none of them.
    PATH: [CCACHE_COMPILERS, ...(process.env.PATH ?? '').split(':')]
      .filter((folder) => !folder.endsWith('/node_modules/.bin'))
      .join(':'),
    npm_config_userconfig: setting('userconfig'),
    npm_config_globalconfig: setting('globalconfig'),
    npm_config_cache: setting('cache'),
    // Where no prebuilt binary can be fetched, each install compiles SQLite, and optimising is most of that time.
    CFLAGS: '-O0',
    CXXFLAGS: '-O0',
  }
}

/** Makes the fresh clone that committing everything would give. */
function commitWorkingTree(): void {
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard']
  for (const file of execFileSync('git', listing, { cwd: ROOT, encoding: 'utf8' }).split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(clone, file))
  }
  run('git', 'init', '-q', '-b', 'main')
  run('git', 'add', '--all')
  run('git', 'commit', '-q', '-m', 'Working tree')
}

function install(name: string, ...args: string[]): void {
  console.log(`npm install -g ${args.join(' ')}`)
  run('npm', 'install', '-g', '--prefix', join(scratch, 'installs', name), ...args)
}

function run(program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd: clone, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity })
}
