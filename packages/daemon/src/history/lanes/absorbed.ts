import { text } from '../../system/git/branches.ts'
import { fromRecords } from '../../system/git/records.ts'
import type { Git } from '../../system/git/run.ts'

/** How many of the target's commits that touch one of the lane's files are tried as its squash. */
const MAX_SQUASHES = 100
const PATCH = ['diff-tree', '-r', '-p', '--unified=0', '--full-index', '--no-renames']

export async function pathsBetween(git: Git, from: string, to: string): Promise<string[]> {
  if (from === to) return []
  return fromRecords((await git(['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to, '--'])).stdout)
}

/** Whether a target has what a lane committed, be it by a merge, a rebase or a squash. `paths` differ from base to tip. */
export async function isAbsorbed(
  git: Git,
  { base, tip, paths }: { base: string; tip: string; paths: readonly string[] },
  target: string,
): Promise<boolean> {
  const [sample] = paths
  if (sample === undefined) return true
  if (target === base) return false
  const differing = new Set(await pathsBetween(git, target, tip))
  if (!paths.some((path) => differing.has(path))) return true

  const unpicked = ['--cherry-pick', '--right-only', '--max-count=1', `${target}...${tip}`]
  if (!(await text(git, 'rev-list', ...unpicked, '--'))) return true

  const later = ['--no-merges', '--full-history', '--reverse', `${tip}..${target}`]
  const touching = await text(git, 'rev-list', ...later, '--', `:(literal)${sample}`)
  if (!touching) return false
  const input = `${touching.split('\n').slice(0, MAX_SQUASHES).join('\n')}\n`
  const [[whole], theirs] = await Promise.all([
    git([...PATCH, base, tip, '--']).then(({ stdout }) => patchIds(git, stdout)),
    git([...PATCH, '--stdin'], { input }).then(({ stdout }) => patchIds(git, stdout)),
  ])
  return whole !== undefined && theirs.includes(whole)
}

async function patchIds(git: Git, patches: Buffer): Promise<string[]> {
  const { stdout } = await git(['patch-id', '--stable'], { input: patches })
  return stdout.toString().match(/^\w+/gm) ?? []
}
