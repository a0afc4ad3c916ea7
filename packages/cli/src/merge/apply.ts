import { cpSync, existsSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { HandshakeError, messageOf } from '@handshake/core/errors'
import { operationIn } from '@handshake/core/git-operation'
import { INTERRUPTIONS } from '../interruptions.ts'
import type { Undo } from '../lanes/checkout.ts'
import type { MergePlan } from './plan.ts'
import { refusal } from './refusal.ts'
import { copyIndex, type Source } from './source.ts'

/** Commits the rest of the lane's work and merges it, or else undoes every step. It gives the target's new commit. */
export async function applyMerge(plan: MergePlan, message: string, scratch: string): Promise<string> {
  const undos: Undo[] = []
  const onFailure = (undo: Undo): void => void undos.unshift(undo)
  // An interruption reaches git and its hooks too, which then fail. This process has to stay, to undo what was done.
  const stay = (): void => {}
  for (const signal of INTERRUPTIONS) process.on(signal, stay)
  try {
    const whole = await commitRest(plan.source, message, scratch, onFailure)
    return await mergeInto(plan, whole, onFailure)
  } catch (error) {
    const failures: string[] = []
    for (const undo of undos) await undo().catch((failure) => failures.push(messageOf(failure)))
    if (failures.length === 0) throw error
    throw new HandshakeError(
      'GIT_FAILED',
      `${messageOf(error)}\nThat could not all be undone: ${failures.join('\n')}`,
      `No work is lost. See \`git status\` in ${plan.git.directory} and in the lane, then merge again.`,
    )
  } finally {
    for (const signal of INTERRUPTIONS) process.off(signal, stay)
  }
}

/** It commits from our index, so a hook that refuses leaves the lane's own as it was. */
async function commitRest(
  { tip, uncommitted, worktree }: Source,
  message: string,
  scratch: string,
  onFailure: (undo: Undo) => void,
): Promise<string> {
  if (!worktree || uncommitted.length === 0) return tip
  const { git, staged } = worktree
  const backup = join(scratch, 'index')
  const index = await copyIndex(git, backup)
  if ((await git.run('rev-parse', 'HEAD')) !== tip) throw changedMeanwhile()
  await staged.run('commit', '--quiet', `--message=${message}`)
  const whole = await git.run('rev-parse', 'HEAD')
  onFailure(() => git.run('update-ref', '-m', 'handshake: take back a failed merge', 'HEAD', tip, whole))
  await git.run('reset', '--quiet', '--', '.')
  onFailure(async () => {
    if (!existsSync(backup)) return
    // Through git's own lock.
    cpSync(backup, `${index}.lock`, { preserveTimestamps: true, force: false, errorOnExist: true })
    renameSync(`${index}.lock`, index)
  })
  return whole
}

async function mergeInto(
  { git, head, tree, source }: MergePlan,
  whole: string,
  onFailure: (undo: Undo) => void,
): Promise<string> {
  const gitFolder = await git.run('rev-parse', '--absolute-git-dir')
  // The lane's hooks may have taken minutes.
  if (operationIn(gitFolder) || (await git.run('rev-parse', 'HEAD')) !== head) throw changedMeanwhile()
  const message = source.branch ? `Merge branch '${source.branch}'` : `Merge commit '${whole}'`
  try {
    await git.run(
      'merge',
      '--quiet',
      '--commit',
      '--no-squash',
      '--no-edit',
      '--no-overwrite-ignore',
      '-m',
      message,
      whole,
    )
  } catch (error) {
    // An interruption may come once the merge is made, during its last hook.
    if ((await git.ask(['merge-base', '--is-ancestor', whole, 'HEAD'])).code !== 0) {
      // A git that was interrupted has not written MERGE_HEAD.
      const hasBegun = operationIn(gitFolder) === 'merge' || (await git.ask(['write-tree'])).output === tree
      if (hasBegun) onFailure(() => git.run('reset', '--quiet', '--merge', '--no-recurse-submodules'))
      throw error
    }
  }
  return git.run('rev-parse', 'HEAD')
}

export function changedMeanwhile(): HandshakeError {
  return refusal('The lane or its target has changed since the preview.', 'Merge again, to see the new one.')
}
