import { existsSync } from 'node:fs'
import { isAbsolute, relative, resolve } from 'node:path'
import { type Environment, expandTilde } from '@handshake/core/environment'
import { describeDrift } from '../history/drift/describe.ts'
import { type DriftNeeds, driftOf } from '../history/drift/drift.ts'
import { oneLine } from '../model/text.ts'
import { isoTime } from '../model/time.ts'
import { stillPending, type Topic, type TopicBody } from '../model/topic.ts'
import { gitIn } from '../system/git/run.ts'
import { checkpointById, snapshotOf } from '../system/store/checkpoints.ts'
import { gitStateNow, unanswered } from './git-state.ts'

const STALE_MS = 14 * 24 * 60 * 60 * 1000
const COMMITS_NAMED = 5
const FILES_NAMED = 10
const MAX_PATHS = 200
/** A word of prose that has an extension, and either a folder or a line number. */
const PATH_IN_PROSE = /^(?:([~\w.@/-]+\/[\w.-]+\.[a-z]\w*)(?::[\d,:-]+)?|([\w.-]+\.[a-z]\w*):[\d,:-]+)[.:]?$/i

/** A handoff against the tree now. */
export interface Check {
  verdict: 'matches' | 'diverged' | 'unknown'
  missing: string[]
  /** How it diverged, or why that cannot be told. */
  findings: string[]
}

/** The paths that a handoff names, relative to its root. */
export function namedPaths({ files, progress }: TopicBody): string[] {
  const listed = files
    .filter((item) => !/\((deleted|removed)\b/i.test(item))
    .flatMap((item) => /`([^`]+)`/.exec(item)?.[1] ?? /^\W*?(~?[\w.@/-]*[./][\w.@/-]*\w)/.exec(item)?.[1] ?? [])
  const mentioned = progress
    .flatMap((item) => item.split(/[\s`'"(),;*]+/))
    .flatMap((word) => (word.length < 300 && PATH_IN_PROSE.exec(word)?.slice(1).find(Boolean)) || [])
  return [...new Set([...listed, ...mentioned].map((path) => path.replace(/:[\d,:-]+$/, '')))].slice(0, MAX_PATHS)
}

export function absentFrom(root: string, paths: readonly string[], env: Environment): string[] {
  return paths.filter((path) => !existsSync(resolve(root, expandTilde(path, env))))
}

/** The newest commits that some arguments of `rev-list` select, or nothing where git cannot say. */
export async function commitsIn(
  { env }: { env: Environment },
  root: string,
  ...selection: string[]
): Promise<string[] | undefined> {
  const format = ['--pretty=oneline', '--abbrev-commit', '--encoding=UTF-8', `--max-count=${COMMITS_NAMED}`]
  try {
    const { stdout } = await gitIn(root, { env })(['rev-list', ...format, ...selection])
    const lines = stdout.toString().split('\n')
    return lines.filter(Boolean).map((line) => oneLine(line, 120))
  } catch (error) {
    return unanswered(error)
  }
}

export async function checkTopic(needs: DriftNeeds, topic: Topic): Promise<Check> {
  const root = rootOf(topic)
  if (!root) return { verdict: 'unknown', missing: [], findings: [`Its directory, ${topic.root}, was not found.`] }
  const missing = absentFrom(root, namedPaths(topic.body), needs.env).filter((path) => !topic.absent.includes(path))
  const more = missing.length > FILES_NAMED ? ` and ${missing.length - FILES_NAMED} more` : ''
  const shown = missing.slice(0, FILES_NAMED).map((path) => oneLine(path, 200))
  const moves = await gitSince(needs, topic, root)
  const findings = [...(shown.length > 0 ? [`No longer there: ${shown.join(', ')}${more}`] : []), ...(moves ?? [])]
  if (findings.length > 0) return { verdict: 'diverged', missing: shown, findings }
  if (moves) return { verdict: 'matches', missing: [], findings }
  return { verdict: 'unknown', missing: [], findings: ['No named file is missing, but git cannot say what changed.'] }
}

/** Whether a handoff is over two weeks old, with its files committed since and not changed again. */
export async function looksFinished(needs: DriftNeeds, topic: Topic): Promise<boolean> {
  const root = rootOf(topic)
  if (!root || Date.now() - topic.savedAt < STALE_MS) return false
  const paths = namedPaths(topic.body)
    .map((path) => relative(root, resolve(root, expandTilde(path, needs.env))))
    .filter((path) => path && !path.startsWith('../'))
  const now = await gitStateNow(root, needs.env)
  if (!now || now.changes.some(({ path }) => paths.length === 0 || paths.includes(path))) return false
  const { uncommitted } = topic.body
  if (uncommitted.length === 0 && stillPending(topic.body).length === 0) return true
  const commits = await commitsIn(needs, root, since(topic), 'HEAD', '--', ...paths.map((path) => `:(literal)${path}`))
  return !!commits?.length || (topic.checkpoint !== null && uncommitted.length === 0 && paths.length > 0)
}

/** A worktree may have been removed since, with its work merged into the main one. */
function rootOf({ root, project }: Topic): string | undefined {
  return [root, project].find((directory) => isAbsolute(directory) && existsSync(directory))
}

function since({ savedAt }: Topic): string {
  return `--since=${isoTime(savedAt)}`
}

/** What git shows to have happened since: exactly with a snapshot, and otherwise by date. */
async function gitSince(needs: DriftNeeds, topic: Topic, dir: string): Promise<string[] | undefined> {
  const snapshot = topic.checkpoint && snapshotOf(needs.db, checkpointById(needs.db, topic.checkpoint))
  if (snapshot) return driftOf(needs, snapshot, { dir }).then(describeDrift, unanswered)
  const [commits, now] = await Promise.all([
    commitsIn(needs, dir, since(topic), 'HEAD', '--'),
    gitStateNow(dir, needs.env),
  ])
  if (!commits || !now) return undefined
  const named = [...topic.body.uncommitted, ...topic.body.files].join('\n')
  const unnamed = now.changes.map(({ path }) => path).filter((path) => !named.includes(path))
  return [
    ...(commits.length > 0 ? [`Latest commits since: ${commits.join(', ')}`] : []),
    ...(unnamed.length > 0 ? [`Uncommitted, and not in the handoff: ${oneLine(unnamed.join(', '), 600)}`] : []),
  ]
}
