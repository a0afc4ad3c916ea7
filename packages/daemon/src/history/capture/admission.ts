import type { Change } from '../../model/change.ts'
import type { Agent, Source } from '../../system/agents/agent.ts'
import { agents } from '../../system/agents/index.ts'
import type { Exclusion } from '../../system/exclusion.ts'
import { changesIn } from '../../system/readers/read-lines.ts'
import type { Database } from '../../system/store/database.ts'
import { hasForgottenWithPrefix, isForgotten, markForgotten } from '../../system/store/forgotten.ts'
import { sessionByNativeId } from '../../system/store/sessions.ts'
import { type Job, keyOf } from './queue.ts'

/** Keeps forgotten and excluded sessions out of the store. */
export interface Admission {
  /** Whether a session is known to be unwanted, without reading any of it. */
  refuses(agent: string, nativeId: string): boolean
  /** Whether a source is not worth reading as it stands. */
  passesOver(job: Job): boolean
  /** Reads ahead for a new session's directory, which its first records may not name. Says whether to save it. */
  screen(job: Job): Promise<boolean>
  /** Whether these changes may be stored. */
  admits(job: Job, changes: readonly Change[]): boolean
}

export interface AdmissionOptions {
  db: Database
  exclusion: Exclusion
  find(agent: Agent, nativeId: string): Source | undefined
}

export function createAdmission({ db, exclusion, find }: AdmissionOptions): Admission {
  // Both live in memory alone, so that an excluded session leaves no trace.
  /** The directories for which each session was refused. It is wanted again once none of them is excluded. */
  const excluded = new Map<string, string[]>()
  /** The stamps of sources that name no directory so far. */
  const homeless = new Map<string, string>()

  /** Under this id, or under the other that the same session has with its header damaged, or mended again. */
  function wasForgotten(agent: string, nativeId: string): boolean {
    if (isForgotten(db, agent, nativeId)) return true
    const short = agents.find(({ name }) => name === agent)?.transcripts.shortId?.(nativeId)
    if (!short) return false
    const isTwin = short === nativeId ? hasForgottenWithPrefix(db, agent, short) : isForgotten(db, agent, short)
    return isTwin && !sessionByNativeId(db, agent, nativeId)
  }

  function refuses(agent: string, nativeId: string): boolean {
    const directories = excluded.get(keyOf(agent, nativeId))
    return wasForgotten(agent, nativeId) || (directories !== undefined && exclusion.covers(...directories))
  }

  function knownDirectories(agent: string, nativeId: string): string[] {
    const cwd = sessionByNativeId(db, agent, nativeId)?.cwd
    return [...(excluded.get(keyOf(agent, nativeId)) ?? []), ...(cwd ? [cwd] : [])]
  }

  function judge({ agent: { name }, source: { nativeId } }: Job, { directories, parent }: Whereabouts): boolean {
    if (parent && wasForgotten(name, parent)) markForgotten(db, name, nativeId)
    if (wasForgotten(name, nativeId)) return false
    if (exclusion.isEmpty()) return true
    const known = [nativeId, ...(parent ? [parent] : [])].flatMap((id) => knownDirectories(name, id))
    const barred = [...new Set([...directories, ...known])].filter((each) => exclusion.covers(each))
    if (barred.length > 0) excluded.set(keyOf(name, nativeId), barred)
    return barred.length === 0
  }

  /** The import runs newest first, so a subagent may come before the parents whose directories count for it. */
  async function lineageDirectories(agent: Agent, parent: string | undefined, seen: string[]): Promise<string[]> {
    if (!parent || seen.includes(parent)) return []
    const known = knownDirectories(agent.name, parent)
    const source = known.length === 0 ? find(agent, parent) : undefined
    if (!source) return known
    const found = await readAhead({ agent, source })
    return [...found.directories, ...(await lineageDirectories(agent, found.parent, [...seen, parent]))]
  }

  return {
    refuses,
    passesOver: ({ agent, source }) =>
      refuses(agent.name, source.nativeId) ||
      (homeless.get(keyOf(agent.name, source.nativeId)) === source.stamp && !exclusion.isEmpty()),
    async screen(job) {
      const { agent, source } = job
      const saved = sessionByNativeId(db, agent.name, source.nativeId)
      const knownParent = source.parent?.nativeId ?? saved?.parentNativeId ?? undefined
      if (!judge(job, { directories: [], parent: knownParent })) return false
      if (exclusion.isEmpty() || (saved?.cwd && saved.messageCount > 0)) return true

      const { directories, parent } = await readAhead(job)
      directories.push(...(await lineageDirectories(agent, parent, [source.nativeId])))
      if (directories.length > 0 || saved?.cwd) return judge(job, { directories, parent })
      homeless.set(keyOf(agent.name, source.nativeId), source.stamp)
      return false
    },
    admits: (job, changes) => judge(job, whereabouts(job.source, changes)),
  }
}

interface Whereabouts {
  directories: string[]
  /** A native id. */
  parent: string | undefined
}

function whereabouts(source: Source, changes: readonly Change[]): Whereabouts {
  const facts = changes.filter((change) => change.type === 'facts')
  return {
    directories: facts.flatMap(({ cwd }) => cwd || []),
    parent: (source.parent ?? facts.find(({ parent }) => parent)?.parent)?.nativeId,
  }
}

/** Reads as far as the first directory, and stores nothing. */
async function readAhead({ agent, source }: Job): Promise<Whereabouts> {
  for await (const changes of changesIn(agent, source)) {
    const found = whereabouts(source, changes)
    if (found.directories.length > 0) return found
  }
  return whereabouts(source, [])
}
