import { existsSync } from 'node:fs'
import { isAbsolute, relative } from 'node:path'
import { type Environment, userHome } from '@handshake/core/environment'
import type { Home } from '@handshake/core/home'
import type { Ancestry, Conversation } from '../../history/sessions/lineage.ts'
import type { Guidance } from '../../model/guidance.ts'
import { textOf } from '../../model/message.ts'
import type { Session } from '../../model/session.ts'
import { findAgent } from '../../system/agents/index.ts'
import { type InstructionFile, instructionFile, isInside, rootOf } from '../../system/agents/instruction-files.ts'
import { gitIn } from '../../system/git/run.ts'
import type { Database } from '../../system/store/database.ts'
import { type Recorded, recordedGuidance } from '../../system/store/recorded-guidance.ts'
import { callerEnvironment } from './host.ts'
import type { Move } from './move.ts'

interface Needs {
  db: Database
  env: Environment
  home: Home
}

interface Loaded extends Guidance {
  realPath?: string
  onlyImports?: boolean
}

/**
 * What the models of a thread were given beside the conversation, and the next will not be. It is gathered afresh at
 * every restore, since what an earlier one added is no part of the conversation. The newest version of each comes first.
 */
export async function missingGuidance(
  needs: Needs,
  ancestry: Ancestry,
  conversation: Conversation,
  move: Move,
): Promise<Guidance[]> {
  const { request, host, destination } = move
  if (request.instructions === false) return []
  const cwd = destination.madeFrom ?? host.cwd
  const own = await loadedByTarget(move)
  const known = new Set(own.flatMap(({ realPath, text }) => [`path ${realPath}`, contentKey(text)]))
  const isBrief = ({ name }: Guidance): boolean => isAbsolute(name) && isInside(name, needs.home.handoffs)
  const missing: Guidance[] = []

  for (const session of ancestry.lineage.toReversed()) {
    const source = findAgent(session.agent)
    if (!source) continue
    const env = callerEnvironment(needs.env, source, request.env)
    const local = localDirectory(ancestry, session)
    const place = { cwd: local ?? cwd, env }
    const roots = [rootOf(place.cwd), session.cwd ?? cwd]
    const isSame = source === move.agent && place.cwd === host.cwd
    const files = isSame ? own : await source.instructions.files(place)
    const searched = session === ancestry.session ? await request.recorded : undefined
    const recorded = (searched ?? (await recordedGuidance(needs.db, session.id, source))).toReversed()
    const loaded: Loaded[] = [
      ...files.map(asLoaded),
      ...recorded.flatMap((each) => (each.kind === 'instructions' ? asItIsNow(each, local, files) : [])),
      ...recorded.flatMap((each) => (each.kind === 'instructions' || isBrief(each) ? [] : inUse(conversation, each))),
    ]
    for (const { kind, name: full, text, realPath, onlyImports } of loaded) {
      const name = shortName(full, roots, env)
      const keys = [`${kind} ${name}`, contentKey(text), ...(realPath ? [`path ${realPath}`] : [])]
      if (!onlyImports && text.trim() && !keys.some((key) => known.has(key))) missing.push({ kind, name, text })
      for (const key of keys) known.add(key)
    }
  }
  return missing
}

/** A new worktree is not there yet. It will have the files of the tree that it is made from, but for the ignored ones. */
async function loadedByTarget({ agent, host, destination: { madeFrom } }: Move): Promise<InstructionFile[]> {
  const { env } = host
  const filesFor = (cwd: string) => agent.instructions.files({ cwd, env }, { ...host, cwd: madeFrom ?? cwd })
  if (!madeFrom) return filesFor(host.cwd)
  const root = rootOf(madeFrom)
  const inTree = (await filesFor(madeFrom)).filter(({ path }) => isInside(path, root))
  if (inTree.length === 0) return filesFor(host.cwd)
  const { stdout } = await gitIn(root, { env })([
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
    '--',
    ...inTree.map(({ path }) => `:(literal)${relative(root, path)}`),
  ])
  const copied = stdout.toString().split('\0')
  return [...(await filesFor(host.cwd)), ...inTree.filter(({ path }) => copied.includes(relative(root, path)))]
}

function localDirectory({ origins }: Ancestry, { id, cwd }: Session): string | undefined {
  return cwd && isAbsolute(cwd) && !origins.get(id) && existsSync(cwd) ? cwd : undefined
}

function asLoaded({ path, ...file }: InstructionFile): Loaded {
  return { kind: 'instructions', name: path, ...file }
}

/** Rules that the user has changed or deleted since no longer hold. Where the directory is gone, the record is all there is. */
function asItIsNow(recorded: Recorded, directory: string | undefined, listed: InstructionFile[]): Loaded[] {
  if (!directory) return [recorded]
  const isNew = isAbsolute(recorded.name) && !listed.some(({ path }) => path === recorded.name)
  const file = isNew && instructionFile(recorded.name)
  return file ? [asLoaded(file)] : []
}

/** Not what was rewound, came after the checkpoint or with a prompt of Handshake's, or is in its prompt anyway. */
function inUse({ messages, unabridge }: Conversation, { place, ...recorded }: Recorded): Guidance[] {
  if (!place) return recorded.name ? [recorded] : []
  const message = messages.findLast(({ id }) => id === place)
  // A file that follows no prompt is one that the agent read again by itself, as after a compaction.
  if (!message || (recorded.kind === 'file' && message.role !== 'user')) return []
  const said = message.role === 'user' ? textOf(unabridge(message)) : ''
  const name = recorded.name || /^\/(\S+)/.exec(said)?.[1]
  return name && !said.includes(recorded.text.trim()) ? [{ ...recorded, name }] : []
}

function contentKey(text: string): string {
  return `text ${text.replace(/\s+/g, ' ').trim()}`
}

/** The same for a project's file wherever the project has been. */
function shortName(name: string, roots: string[], env: Environment): string {
  if (!isAbsolute(name)) return name
  const root = roots.find((each) => isInside(name, each))
  if (root) return relative(root, name) || '.'
  return isInside(name, userHome(env)) ? `~/${relative(userHome(env), name)}` : name
}
