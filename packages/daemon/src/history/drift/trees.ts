import { fromRecords, listing } from '../../system/git/records.ts'
import type { Git } from '../../system/git/run.ts'

/** With more paths than this, listing the whole tree is quicker, and cannot overflow the command line. */
const MAX_ARGUMENTS = 100

export interface TreeEntry {
  mode: number
  oid: string
}

export type Tree = Map<string, TreeEntry>

/** What a commit has at some paths, or at all of them. It may give more than was asked for. */
export async function readTree(git: Git, head: string | null, paths?: readonly string[]): Promise<Tree> {
  const tree: Tree = new Map()
  if (!head || paths?.length === 0) return tree
  const fits = paths && paths.length <= MAX_ARGUMENTS && paths.every((path) => path.isWellFormed())
  // After `./`, a leading colon is not pathspec magic.
  const args = ['ls-tree', '-r', '-z', head, '--', ...(fits ? paths.map((path) => `./${path}`) : [])]
  for (const [path, [mode = '', , oid = '']] of await listing(git, args))
    tree.set(path, { mode: Number.parseInt(mode, 8), oid })
  return tree
}

/** What each of two commits has at the paths where they differ. */
export async function differingTrees(git: Git, from: string | null, to: string | null): Promise<[Tree, Tree]> {
  if (from === to) return [new Map(), new Map()]
  if (!from || !to) return Promise.all([readTree(git, from), readTree(git, to)])
  const { stdout } = await git(['diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', from, to, '--'])
  const trees: [Tree, Tree] = [new Map(), new Map()]
  const fields = fromRecords(stdout)
  for (let at = 0; at < fields.length; at += 2) {
    // `:modeFrom modeTo oidFrom oidTo status`, then the path.
    const [record = '', path = ''] = fields.slice(at, at + 2)
    const columns = record.slice(1).split(' ')
    for (const [side, tree] of trees.entries()) {
      const mode = Number.parseInt(columns[side] ?? '0', 8)
      if (mode !== 0) tree.set(path, { mode, oid: columns[side + 2] ?? '' })
    }
  }
  return trees
}
