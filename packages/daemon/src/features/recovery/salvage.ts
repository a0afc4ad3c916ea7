import { IMPORTED_FORMAT } from '../../system/readers/export-reader.ts'
import { contextProjects } from '../../system/store/contexts.ts'
import type { Database } from '../../system/store/database.ts'
import { deleteSession, forgottenSessions, markForgotten } from '../../system/store/forgotten.ts'
import { keepOrigin } from '../../system/store/origins.ts'
import type { Report } from '../../system/store/recovery-reports.ts'
import { copyRows } from '../../system/store/salvage/copy.ts'
import {
  countCheckpoints,
  deleteMessagesOfLostPacks,
  importsWithoutOrigin,
  retireUntrackedChunks,
  unindexCarried,
} from '../../system/store/salvage/mending.ts'
import type { Pages } from '../../system/store/salvage/pages.ts'
import {
  forgetSyncProgress,
  mendReferences,
  mendSnapshots,
  sessionsLackingImages,
} from '../../system/store/salvage/references.ts'
import { countSessions } from '../../system/store/session-queries.ts'
import { sessionByNativeId } from '../../system/store/sessions.ts'
import { outdateSources } from '../../system/store/sources.ts'
import { recountTokens } from '../../system/store/token-sums.ts'
import { spareList } from '../forget/spare-list.ts'
import { mendSessions } from './mend-sessions.ts'
import { nameLostSessions } from './names.ts'
import type { RecoveryNeeds } from './needs.ts'

/** Fills an empty database with all that a damaged one still holds, and makes the pieces agree. */
export async function salvage(pages: Pages, db: Database, needs: RecoveryNeeds): Promise<Report> {
  db.connection.pragma('foreign_keys = OFF')
  const salvaged = db.transaction(() => copyRows(pages, db))
  for (const { agent, nativeId } of spareList(needs.home)) markForgotten(db, agent, nativeId)
  const renamed = nameLostSessions(db, salvaged)
  deleteMessagesOfLostPacks(db)
  await mendSnapshots(db)
  const lackingImages = sessionsLackingImages(db, salvaged.damaged.has('chunk_images'))
  mendReferences(db)
  db.connection.pragma('foreign_keys = ON')

  deleteForgotten(db)
  const incomplete = await mendSessions(db, { ...salvaged, renamed, lackingImages }, needs)
  retireUntrackedChunks(db)
  // Another machine's paths must never pass for directories of this one.
  for (const { id, cwd } of importsWithoutOrigin(db, IMPORTED_FORMAT))
    keepOrigin(db, id, { origin: { root: cwd ?? '/', remotes: [], rootCommits: [] }, bundle: null })
  if (salvaged.damaged.size > 0) forgetSyncProgress(db)
  if (salvaged.damaged.has('tokens')) outdateSources(db)
  unindexCarried(db)
  recountTokens(db)

  return {
    time: new Date().toISOString(),
    recovered: { sessions: countSessions(db), checkpoints: countCheckpoints(db), contexts: contextProjects(db).length },
    incomplete,
    damagedTables: [...salvaged.damaged].sort(),
  }
}

/** Stray pages, or the file without its log, may show a session as it was before it was forgotten. */
function deleteForgotten(db: Database): void {
  for (const { agent, nativeId } of forgottenSessions(db)) {
    const session = sessionByNativeId(db, agent, nativeId)
    if (session) db.transaction(() => deleteSession(db, session))
  }
}
