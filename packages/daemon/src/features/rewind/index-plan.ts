import { writeFileSync } from 'node:fs'
import type { IndexEntry } from '../../model/snapshot.ts'
import { SUBMODULE_MODE } from '../../system/git/modes.ts'
import { blobIdOf, blobSizes } from '../../system/git/objects.ts'
import type { Obstacle } from '../../system/git/refusal.ts'
import type { IndexObject } from '../../system/git/status.ts'
import { readBlob } from '../../system/store/blobs.ts'
import type { Database } from '../../system/store/database.ts'
import type { Journey, LeftAlone } from './file-plan.ts'
import type { Moment } from './moment.ts'
import type { StagingFolder } from './staging-folder.ts'

/** What the index holds for a path. `intent` is the mode of a file added with `git add -N`. */
export interface Slot {
  path: string
  entries: (IndexObject & Partial<IndexEntry>)[]
  intent?: number
}

export interface IndexPlan {
  steps: Slot[]
  /** Files in the staging folder with staged contents that git no longer has. */
  lostBlobs: string[]
  leftAlone: LeftAlone[]
  obstacles: Obstacle[]
}

export function slotOf({ changes, committed }: Moment, path: string): Slot {
  const index = changes.get(path)?.index ?? { kind: 'unchanged' }
  if (index.kind === 'intent-to-add') return { path, entries: [], intent: index.mode }
  if ('entries' in index) return { path, entries: index.entries }
  const entry = index.kind === 'unchanged' && committed.get(path)
  return { path, entries: entry ? [{ stage: 0, ...entry }] : [] }
}

/** As `git update-index --index-info` reads them. */
export function linesOf({ path, entries }: Slot): string[] {
  return entries.map(({ mode, oid, stage }) => `${mode.toString(8)} ${oid} ${stage}\t${path}`)
}

export async function planIndex(db: Database, staging: StagingFolder, journey: Journey): Promise<IndexPlan> {
  const { present, target, paths } = journey
  const plan: IndexPlan = { steps: [], lostBlobs: [], leftAlone: [], obstacles: [] }
  const differing = paths
    .map((path) => ({ before: slotOf(present, path), after: slotOf(target, path) }))
    .filter(({ before, after }) => before.intent !== after.intent || `${linesOf(before)}` !== `${linesOf(after)}`)
  const blobsIn = ({ entries }: Slot): Slot['entries'] => entries.filter(({ mode }) => mode !== SUBMODULE_MODE)
  const oids = differing.flatMap(({ after }) => blobsIn(after).map(({ oid }) => oid))
  const inGit = await blobSizes(staging.git, oids)

  for (const { before, after } of differing) {
    const { path } = after
    const lost = blobsIn(after).filter(({ oid }) => !inGit.has(oid))
    const [omitted] = lost.flatMap(({ content }) => (content && 'omitted' in content ? content.omitted : []))
    if (omitted) {
      plan.leftAlone.push({ path, reason: omitted })
      continue
    }
    if (before.entries.some(({ content }) => content && 'omitted' in content)) {
      plan.obstacles.push({ path, reason: 'unsaved' })
    }
    for (const { oid, content } of lost) {
      const bytes = content && 'hash' in content ? readBlob(db, content.hash) : undefined
      if (bytes && blobIdOf(bytes, oid) === oid) {
        const file = staging.newPath()
        writeFileSync(file, bytes)
        plan.lostBlobs.push(file)
      } else plan.obstacles.push({ path, reason: 'damaged' })
    }
    plan.steps.push(after)
  }
  return plan
}
