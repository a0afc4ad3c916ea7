import { existsSync } from 'node:fs'
import { join } from 'node:path'

export type Operation = 'merge' | 'rebase' | 'am' | 'cherry-pick' | 'revert' | 'bisect'

/** In the order to try them: a rebase can stop in a merge or a cherry-pick of its own. */
const MARKERS: readonly (readonly [string, Operation])[] = [
  ['rebase-apply/applying', 'am'],
  ['rebase-apply', 'rebase'],
  ['rebase-merge', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
  ['BISECT_LOG', 'bisect'],
]

/** What git is in the middle of, in the worktree that has this git folder. */
export function operationIn(gitFolder: string): Operation | null {
  return MARKERS.find(([marker]) => existsSync(join(gitFolder, marker)))?.[1] ?? null
}
