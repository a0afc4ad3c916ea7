import type { Git } from './run.ts'

const USUAL_DEFAULTS = [
  'refs/heads/main',
  'refs/heads/master',
  'refs/remotes/origin/main',
  'refs/remotes/origin/master',
  'refs/heads/trunk',
]

export interface Branch {
  name: string
  /** Its commit. */
  id: string
  /** Checked out in the worktree where git ran. */
  isCurrent: boolean
  /** For a symbolic ref, the full name that it points to. */
  pointsTo: string
}

/** The local branches and origin's, by their full names. */
export type Branches = Map<string, Branch>

export async function readBranches(git: Git): Promise<Branches> {
  const format = '--format=%(refname) %(objectname) %(symref) %(HEAD)'
  const lines = (await text(git, 'for-each-ref', format, 'refs/heads', 'refs/remotes/origin')).split('\n')
  return new Map(
    lines.filter(Boolean).map((line) => {
      const [ref = '', id = '', pointsTo = '', mark] = line.split(' ')
      return [ref, { name: ref.replace(/^refs\/\w+\//, ''), id, isCurrent: mark === '*', pointsTo }]
    }),
  )
}

export function localBranch(branches: Branches, name: string | null | undefined): Branch | undefined {
  return name ? branches.get(`refs/heads/${name}`) : undefined
}

export function currentBranch(branches: Branches): Branch | undefined {
  return [...branches.values()].find(({ isCurrent }) => isCurrent)
}

/** The local twin of the remote's default branch, or else the usual names. */
export function defaultBranch(branches: Branches): Branch | undefined {
  const remote = branches.get('refs/remotes/origin/HEAD')?.pointsTo ?? ''
  const names = [remote.replace('refs/remotes/origin/', 'refs/heads/'), remote, ...USUAL_DEFAULTS]
  return names.map((name) => branches.get(name)).find(Boolean)
}

/** Nothing for commits that share no history. */
export async function mergeBase(git: Git, one: string, other: string): Promise<string | undefined> {
  if (one === other) return one
  return (await git(['merge-base', one, other], { alsoAccept: 1 })).stdout.toString().trim() || undefined
}

export async function text(git: Git, ...args: string[]): Promise<string> {
  return (await git(args)).stdout.toString().trimEnd()
}
