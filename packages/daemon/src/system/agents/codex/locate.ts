import { dirname, sep } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import type { Source, Stray, StraySearch, Transcripts } from '../agent.ts'
import { describeFile } from '../jsonl-file.ts'
import { reportingClosed } from '../native-files.ts'
import { strayFiles } from '../stray-files.ts'
import { databasesIn, strayRows } from '../stray-rows.ts'
import { cachedImports } from './imports.ts'
import { pullThread } from './pull.ts'
import {
  codexHome,
  dayFolder,
  homeOf,
  localDay,
  type Rollout,
  rolloutAt,
  rolloutsOf,
  rolloutsUnder,
  sessionsFolder,
} from './rollout-files.ts'
import { cachedTitles } from './titles.ts'

export function codexTranscripts(): Transcripts {
  const titlesOf = cachedTitles()
  const importsOf = cachedImports()

  /** One source for each thread, from the first of its files that exists. */
  function* sources(home: string, rollouts: Iterable<Rollout>): Generator<Source> {
    const titles = titlesOf(home)
    const imports = importsOf(home)
    const seen = new Set<string>()
    for (const { path, threadId } of rollouts) {
      const file = seen.has(threadId) ? undefined : describeFile(path)
      if (!file) continue
      seen.add(threadId)
      yield {
        nativeId: threadId,
        path,
        updatedAt: file.updatedAt,
        stamp: `${file.stamp}:${titles.get(threadId) ?? ''}${imports.get(threadId) ?? ''}`,
      }
    }
  }

  /** Just after a rewind, hooks still name the abandoned file and commands that end late still append to it. */
  function current(rollout: Rollout): Source | undefined {
    const home = homeOf(rollout.path)
    const plain = { ...rollout, path: rollout.path.replace(/\.zst$/, '') }
    const [source] = sources(home, [...rolloutsUnder(today(home), `${rollout.threadId}_`), plain, rollout])
    return source
  }

  function search(home: string, nativeId: string): Source | undefined {
    for (const source of sources(home, rolloutsOf(home, nativeId))) if (source.nativeId === nativeId) return source
    return undefined
  }

  return {
    list: (env) => reportingClosed((lister) => sources(codexHome(env), rolloutsOf(codexHome(env), '', lister))),
    find(env, nativeId, path) {
      const seen = path === undefined ? undefined : rolloutAt(path)
      return (seen?.threadId === nativeId && current(seen)) || search(codexHome(env), nativeId)
    },
    at(env, path) {
      const home = codexHome(env)
      if (!`${path}${sep}`.startsWith(`${sessionsFolder(home)}${sep}`) && homeOf(path) !== home) return []
      const rollout = rolloutAt(path)
      return rollout ? [current(rollout) ?? []].flat() : [...sources(home, rolloutsUnder(path))]
    },
    folders,
    pull({ path, nativeId }, cursor) {
      const home = homeOf(path)
      return pullThread(path, { title: titlesOf(home).get(nativeId), origin: importsOf(home).get(nativeId) }, cursor)
    },
    strays,
  }
}

/** Codex copies each rollout into a database of threads, which may one day be all that it writes. */
function* strays(env: Environment, search: StraySearch): Generator<Stray> {
  const home = codexHome(env)
  const isRollout = (path: string): boolean => /^(\d+\/){0,3}[^/]+$/.test(path) && rolloutAt(path) !== undefined
  yield* strayFiles(sessionsFolder(home), isRollout, search)
  yield* strayRows(databasesIn(home, /^thread/), search)
}

/** Today's folder, and those above it, in which tomorrow's will appear. */
function folders(env: Environment): string[] {
  const home = codexHome(env)
  const month = dirname(today(home))
  return [today(home), month, dirname(month), sessionsFolder(home)]
}

function today(home: string): string {
  return dayFolder(home, localDay(new Date()))
}
