import { setImmediate } from 'node:timers/promises'
import { type IndexEntry, type IndexState, pathFromBytes, type UnlistedFolder } from '../../model/snapshot.ts'
import { SUBMODULE_MODE } from './modes.ts'
import { blobIdOf } from './objects.ts'
import type { Git } from './run.ts'
import { untrackedFiles } from './untracked.ts'

const RECORDS_A_SLICE = 2000

export type IndexObject = Omit<IndexEntry, 'content'>

export interface StatusEntry {
  path: string
  inHead: boolean
  index: IndexState<IndexObject>
  /** What git says is in the working tree. `unseen` is a staged deletion that git does not also list as untracked. */
  worktree: 'absent' | 'present' | 'repository' | 'unreadable' | 'unseen'
  /** What the index has for a tracked path that is not in conflict. */
  indexed?: IndexObject
}

export interface Status {
  head: string | null
  branch: string | null
  entries: StatusEntry[]
  unlisted: UnlistedFolder[]
}

/** What differs from HEAD, with at most `maxUntracked` untracked files named. With 0, none is looked for. */
export async function readStatus(git: Git, maxUntracked: number): Promise<Status> {
  const { stdout, stderr } = await git([
    ...['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames'],
    // Looking for edits inside a submodule would run the filters that it configures.
    '--ignore-submodules=dirty',
    `--untracked-files=${maxUntracked > 0 ? 'all' : 'no'}`,
  ])
  const headers = new Map<string, string>()
  const entries = new Map<string, StatusEntry>()
  const untracked = untrackedFiles(maxUntracked)
  let count = 0

  for (const record of recordsOf(stdout)) {
    if (++count % RECORDS_A_SLICE === 0) await setImmediate()
    if (record.startsWith('#')) {
      const [, name = '', value = ''] = record.split(' ')
      headers.set(name, value)
    } else if (record.startsWith('?')) {
      // Git lists tracked paths first.
      const deleted = entries.get(record.slice(2).replace(/\/$/, ''))
      if (deleted) deleted.worktree = record.endsWith('/') ? 'repository' : 'present'
      else untracked.add(record.slice(2))
    } else {
      const entry = record.startsWith('u') ? conflictedEntry(record) : changedEntry(record)
      entries.set(entry.path, entry)
    }
  }

  const { named, unlisted } = untracked.select()
  const others = [
    ...named.map((path) => untrackedEntry(path, path.endsWith('/') ? 'repository' : 'present')),
    ...unreadableFolders(stderr).map((path) => untrackedEntry(path, 'unreadable')),
  ]
  const [oid, name] = [headers.get('branch.oid'), headers.get('branch.head')]
  const head = oid && oid !== '(initial)' ? oid : null
  await markDeletedIntents(git, head, entries)
  return {
    head,
    branch: name && name !== '(detached)' ? name : null,
    entries: [...entries.values(), ...others.filter(({ path }) => !entries.has(path))],
    unlisted: maxUntracked > 0 ? unlisted : [{ folder: '', files: null }],
  }
}

function* recordsOf(output: Buffer): Generator<string> {
  for (let start = 0, end = output.indexOf(0); end !== -1; start = end + 1, end = output.indexOf(0, start)) {
    yield pathFromBytes(output.subarray(start, end))
  }
}

function modeOf(field: string | undefined): number {
  return Number.parseInt(field ?? '0', 8)
}

function presenceOf(mode: number): StatusEntry['worktree'] {
  if (mode === 0) return 'absent'
  return mode === SUBMODULE_MODE ? 'repository' : 'present'
}

/** `1 XY sub modeHead modeIndex modeWorktree oidHead oidIndex path` */
function changedEntry(record: string): StatusEntry {
  const [, [staged, unstaged] = '', , headMode, indexMode, worktreeMode, , oid = '', ...path] = record.split(' ')
  const indexed = { stage: 0, mode: modeOf(indexMode), oid }
  const entry = { path: path.join(' '), inHead: modeOf(headMode) !== 0, worktree: presenceOf(modeOf(worktreeMode)) }

  if (staged === 'D' && unstaged === '.') return { ...entry, index: { kind: 'deleted' }, worktree: 'unseen' }
  if (staged === 'D' || unstaged === 'A') {
    return { ...entry, index: { kind: 'intent-to-add', mode: indexed.mode || modeOf(worktreeMode) } }
  }
  return { ...entry, indexed, index: staged === '.' ? { kind: 'unchanged' } : { kind: 'staged', entries: [indexed] } }
}

/** `u XY sub mode1 mode2 mode3 modeWorktree oid1 oid2 oid3 path` */
function conflictedEntry(record: string): StatusEntry {
  const fields = record.split(' ')
  const entries = [1, 2, 3]
    .map((stage) => ({ stage, mode: modeOf(fields[2 + stage]), oid: fields[6 + stage] ?? '' }))
    .filter(({ mode }) => mode !== 0)
  return {
    path: fields.slice(10).join(' '),
    inHead: entries.some(({ stage }) => stage === 2),
    index: { kind: 'conflicted', entries },
    worktree: presenceOf(modeOf(fields[6])),
  }
}

function untrackedEntry(path: string, worktree: StatusEntry['worktree']): StatusEntry {
  return { path: path.replace(/\/$/, ''), inHead: false, index: { kind: 'unchanged' }, worktree }
}

function unreadableFolders(stderr: Buffer): string[] {
  const warnings = stderr.toString('latin1').matchAll(/^warning: could not open directory '(.+)': /gm)
  return Array.from(warnings, ([, path = '']) => pathFromBytes(Buffer.from(path, 'latin1')))
}

/** Status prints a file that was deleted after `git add -N` exactly like a deleted file that is empty in HEAD. */
async function markDeletedIntents(git: Git, head: string | null, entries: Map<string, StatusEntry>): Promise<void> {
  const suspects = [...entries.values()].filter(
    ({ index, worktree, indexed }) =>
      index.kind === 'unchanged' && worktree === 'absent' && indexed && indexed.oid === blobIdOf('', indexed.oid),
  )
  if (suspects.length === 0) return
  const listing = head && (await git(['diff-index', '--cached', '--name-only', '--diff-filter=A', '-z', head, '--']))
  const added = new Set(listing ? recordsOf(listing.stdout) : suspects.map(({ path }) => path))
  for (const { path, indexed } of suspects) {
    if (!indexed || !added.has(path)) continue
    entries.set(path, { path, inHead: false, index: { kind: 'intent-to-add', mode: indexed.mode }, worktree: 'absent' })
  }
}
