import { HandshakeError } from '@handshake/core/errors'

const PATHS_SHOWN = 10

const REASONS = {
  unsafe: ['is not a path that a snapshot may write', 'Do not use this checkpoint.'],
  damaged: ['is damaged in the checkpoint', 'Choose another checkpoint.'],
  ignored: ['is in the way, and is ignored or otherwise not saved', 'Move what is in the way elsewhere.'],
  'not-folder': ['is a file or symlink that stays, where a folder is needed', 'Move what is in the way elsewhere.'],
  repository: ['is a submodule or nested repository in the way', 'Move what is in the way elsewhere.'],
  unsaved: [
    'cannot be saved first: it is too large, unreadable, or beyond the limits of a snapshot',
    'Move what cannot be saved elsewhere, or raise the snapshot limits in config.toml.',
  ],
  changing: ['is being changed right now', 'Stop whatever is writing to the tree.'],
  hidden: [
    'is outside the sparse checkout, or marked skip-worktree or assume-unchanged',
    'Widen the sparse checkout, or clear the mark with `git update-index`.',
  ],
  lfs: ['is kept in Git LFS, and its object is not on this machine', 'Run `git lfs fetch --all`.'],
  filter: [
    'needs a git filter to be checked out, and Handshake runs none',
    'Check out filtered files with git yourself.',
  ],
} as const

export interface Obstacle {
  path: string
  reason: keyof typeof REASONS
}

export function refusal(cause: string, remedy: string): HandshakeError {
  return new HandshakeError('REWIND_REFUSED', `Nothing was changed: ${cause}`, remedy)
}

export function refuseIfAny(obstacles: readonly Obstacle[]): void {
  if (obstacles.length === 0) return
  const lines = [...new Set(obstacles.map(({ path, reason }) => `${JSON.stringify(path)} ${REASONS[reason][0]}`))]
  const rest = lines.length > PATHS_SHOWN ? [`and ${lines.length - PATHS_SHOWN} more`] : []
  throw refusal(
    ['the files cannot be put back.', ...lines.slice(0, PATHS_SHOWN), ...rest].join('\n  '),
    [...new Set(obstacles.map(({ reason }) => REASONS[reason][1]))].join(' '),
  )
}
