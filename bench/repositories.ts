import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { cleanEnvironment, put } from '../tests/support/scratch.ts'

const CACHE = fileURLToPath(new URL('../.cache/bench', import.meta.url))
const FILES_A_FOLDER = 50

export interface Repository {
  root: string
  git(...args: string[]): void
  /** Writes tracked file number `index`. Each edition has different bytes. */
  edit(index: number, edition: number): void
}

/** A repository with nothing staged or modified. Its files are generated on first use. */
export function cachedRepository(tracked: number, untracked: number): Repository {
  const folder = join(CACHE, `repository-${tracked}-${untracked}`)
  const [root, finished] = [join(folder, 'tree'), join(folder, 'finished')]
  const git = (...args: string[]): void => {
    execFileSync('git', ['-c', 'gc.auto=0', ...args], { cwd: root, env: cleanEnvironment(folder) })
  }
  const edit = (index: number, edition: number): void => {
    put(join(root, 'src', nameOf(index)), `export const edition${index % FILES_A_FOLDER} = ${edition}\n`.repeat(100))
  }

  if (!existsSync(finished)) {
    console.error('Generating a repository…')
    rmSync(folder, { recursive: true, force: true })
    mkdirSync(root, { recursive: true })
    git('init', '--quiet')
    for (let index = 0; index < tracked; index++) edit(index, 0)
    git('add', '.')
    git('commit', '--quiet', '--message', 'Begin')
    for (let index = 0; index < untracked; index++) put(join(root, 'vendor', nameOf(index)), '')
    put(finished, '')
  }
  git('reset', '--quiet', '--hard')
  return { root, git, edit }
}

function nameOf(index: number): string {
  return `module-${Math.floor(index / FILES_A_FOLDER)}/file-${index}.ts`
}
