import type { z } from 'zod'
import { addToJournal, journal, status } from './attention.ts'
import { backup } from './backup.ts'
import { lineage, overview, pageLink, revision } from './browsing.ts'
import { checkpoint } from './checkpoint.ts'
import { context, contextCheckout, contextHistory } from './context.ts'
import { forget } from './forget.ts'
import { archiveHandoff, handoff, handoffs, saveHandoff } from './handoff.ts'
import { discardLane, kill, lane, newLane, placeLaneInTmux } from './lanes.ts'
import { approveTemplates, modes, template, templates, unapprovedTemplates } from './launch.ts'
import type { AnyOperation } from './operation.ts'
import { pull, push, remote, remoteRemove, remoteSet } from './remote.ts'
import { restore } from './restore.ts'
import { rewind } from './rewind.ts'
import { agentsHealth, importProgress, recoveries, sync } from './saving.ts'
import { search } from './search.ts'
import { messages, session, sessions } from './sessions.ts'
import { checkpointChanges, diff, log } from './timeline.ts'
import { exportSession, importSession } from './transfer.ts'

export type { ImportProgress } from '../capture/queue.ts'

/** Each is served at /api/v1/<name>. */
export const operations = {
  sessions,
  session,
  messages,
  search,
  restore,
  handoff,
  'save-handoff': saveHandoff,
  handoffs,
  'archive-handoff': archiveHandoff,
  checkpoint,
  log,
  diff,
  'checkpoint-changes': checkpointChanges,
  rewind,
  context,
  'context-history': contextHistory,
  'context-checkout': contextCheckout,
  'new-lane': newLane,
  'place-lane': placeLaneInTmux,
  'discard-lane': discardLane,
  lane,
  kill,
  modes,
  templates,
  template,
  'unapproved-templates': unapprovedTemplates,
  'approve-templates': approveTemplates,
  forget,
  status,
  journal,
  'append-journal': addToJournal,
  overview,
  lineage,
  revision,
  'page-link': pageLink,
  remote,
  'set-remote': remoteSet,
  'remove-remote': remoteRemove,
  push,
  pull,
  'export-session': exportSession,
  'import-session': importSession,
  backup,
  sync,
  import: importProgress,
  agents: agentsHealth,
  recoveries,
} satisfies Record<string, AnyOperation>

type Operations = typeof operations

export type Api = {
  [Name in keyof Operations]: {
    method: Operations[Name]['method']
    input: z.input<Operations[Name]['input']>
    output: Awaited<ReturnType<Operations[Name]['run']>>
  }
}
