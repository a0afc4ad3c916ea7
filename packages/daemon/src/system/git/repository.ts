import { HandshakeError, messageOf } from '@handshake/core/errors'
import { type Git, type GitOptions, gitIn } from './run.ts'

/** One worktree of a repository. */
export interface Repository {
  root: string
  gitFolder: string
  /** Runs at the root, with every filter off. */
  git: Git
}

/** The worktree that holds a directory. */
export async function openRepository(directory: string, options: GitOptions): Promise<Repository> {
  const git = gitIn(directory, options)
  const [places, keys] = await Promise.allSettled([
    git(['rev-parse', '--show-toplevel', '--absolute-git-dir']),

    git(['config', '--list', '--name-only', '-z']),
  ])
  if (places.status === 'rejected') {
    throw messageOf(places.reason).includes('not a git repository') ? noRepository(directory) : places.reason
  }
  if (keys.status === 'rejected') throw keys.reason

  const [root, gitFolder] = places.value.stdout
    .toString()
    .slice(0, -1)
    .split(/\n(?=\/)/)
  if (!root || !gitFolder) throw noRepository(directory)
  const config = withoutFilters(keys.value.stdout.toString().split('\0'))
  return { root, gitFolder, git: gitIn(root, { ...options, config: [...(options.config ?? []), ...config] }) }
}

function noRepository(directory: string): HandshakeError {
  return new HandshakeError('NO_REPOSITORY', `${directory} is not in a git repository.`, 'Run `git init` there.')
}

/** Git has no switch for all filters, so each one that is configured is emptied by name. */
function withoutFilters(keys: string[]): string[] {
  const filters = new Set(keys.flatMap((key) => /^(filter\..*)\.[^.]+$/s.exec(key)?.[1] ?? []))
  return [...filters].flatMap((filter) => {
    // `git -c` ends a key at its first equals sign, and arguments can only be UTF-8.
    if (/[=\uFFFD]/.test(filter)) {
      throw new HandshakeError(
        'GIT_FAILED',
        `${JSON.stringify(filter)} cannot be turned off.`,
        'Rename that git filter.',
      )
    }
    return [`${filter}.clean=`, `${filter}.smudge=`, `${filter}.process=`, `${filter}.required=false`]
  })
}
