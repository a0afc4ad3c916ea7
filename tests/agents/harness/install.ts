import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { put } from '../../support/scratch.ts'
import { type Driver, PLATFORM } from '../drivers/driver.ts'
import { drivers } from '../drivers/index.ts'

const CACHE = fileURLToPath(new URL('../../../.cache/agents', import.meta.url))

type Releases = 'pinned' | 'latest'

/** Installs the agents from npm, unless the cache has them, and gives a folder with each program under its driver's name. */
export function installAgents(releases: Releases): string {
  const folder = join(CACHE, PLATFORM, releases)
  mkdirSync(join(folder, 'bin'), { recursive: true })
  for (const driver of drivers) install(folder, driver, releases)
  return join(folder, 'bin')
}

/** Each has a folder of its own, so that a new agent or release leaves the others as they are. */
function install(parent: string, { name, release }: Driver, releases: Releases): void {
  const folder = join(parent, name)
  const receipt = join(folder, 'installed')
  const wanted =
    releases === 'latest' ? `${release.movedTo ?? release.package}@latest` : `${release.package}@${release.version}`
  if (releases === 'pinned' && existsSync(receipt) && readFileSync(receipt, 'utf8') === wanted) return

  console.error(`Installing ${wanted}`)
  const link = join(parent, 'bin', name)
  for (const path of [folder, link]) rmSync(path, { recursive: true, force: true })
  put(join(folder, 'package.json'), '{ "private": true }\n')
  const flags = ['--prefix', folder, '--ignore-scripts', '--include=optional', '--no-audit', '--no-fund']
  execFileSync('npm', ['install', ...flags, wanted], { cwd: folder, stdio: 'inherit' })

  const program = join('node_modules', release.program)
  if (!existsSync(join(folder, program))) throw new Error(`${release.package} did not install ${program}.`)
  symlinkSync(join('..', name, program), link)
  put(receipt, wanted)
}
