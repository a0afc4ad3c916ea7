import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { put } from '../../support/scratch.ts'
import { PLATFORM } from '../drivers/driver.ts'
import { drivers } from '../drivers/index.ts'

const CACHE = fileURLToPath(new URL('../../../.cache/agents', import.meta.url))

/** Installs the agents from npm, unless the cache has them, and gives a folder with each program under its driver's name. */
export function installAgents(releases: 'pinned' | 'latest'): string {
  const folder = join(CACHE, `${releases}-${PLATFORM}`)
  const bin = join(folder, 'bin')
  const receipt = join(folder, 'installed')
  const wanted = drivers.map(({ release }) =>
    releases === 'latest' ? `${release.movedTo ?? release.package}@latest` : `${release.package}@${release.version}`,
  )
  if (releases === 'pinned' && existsSync(receipt) && readFileSync(receipt, 'utf8') === wanted.join('\n')) return bin

  console.error(`Installing ${wanted.join(', ')}`)
  rmSync(folder, { recursive: true, force: true })
  put(join(folder, 'package.json'), '{ "private": true }\n')
  const flags = ['--prefix', folder, '--ignore-scripts', '--include=optional', '--no-audit', '--no-fund']
  execFileSync('npm', ['install', ...flags, ...wanted], { cwd: folder, stdio: 'inherit' })

  mkdirSync(bin)
  for (const { name, release } of drivers) {
    const program = join('node_modules', release.program)
    if (!existsSync(join(folder, program))) throw new Error(`${release.package} did not install ${program}.`)
    symlinkSync(join('..', program), join(bin, name))
  }
  put(receipt, wanted.join('\n'))
  return bin
}
