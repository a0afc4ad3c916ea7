import type { Logger } from 'pino'
import type { z } from 'zod'
import { addToJournal, complete, journal, status } from './attention.ts'
import { backup } from './backup.ts'
import { agentChoices, agentNames, lineage, overview, pageLink, revision } from './browsing.ts'
import { checkpoint, findCheckpoint } from './checkpoint.ts'
import { context, contextCheckout, contextHistory, contextProjectList, contextSave, ledgerAppend } from './context.ts'
import { conversation } from './conversation.ts'
import { allowances, endRun, followRun, planRun } from './failover.ts'
import { forget, forgetSessions } from './forget.ts'
import { archiveHandoff, handoff, handoffs, resumeHandoff, saveHandoff } from './handoff.ts'
import { laneDiff, laneMerged, laneWork } from './lane-work.ts'
import { discardLane, kill, lane, newLane, placeLaneInTmux } from './lanes.ts'
import { approveTemplates, modes, template, templates, unapprovedTemplates } from './launch.ts'
import { messageStamps, messages } from './messages.ts'
import type { AnyOperation } from './operation.ts'
import { pull, push, remote, remoteRemove, remoteSet } from './remote.ts'
import { restore } from './restore.ts'
import { restoreLane, startLane, tieLane } from './restore-lane.ts'
import { rewind } from './rewind.ts'
import { agentsHealth, denials, importProgress, recoveries, runningJobs, sync } from './saving.ts'
import { search, searchTerms } from './search.ts'
import { session, sessions } from './sessions.ts'
import { statusLine } from './status-line.ts'
import { pruneStorage, storage, storageTotal } from './storage.ts'
import { archive, pin, rename } from './tidying.ts'
import { checkpointChanges, diff, drift, log } from './timeline.ts'
import { exportSession, importSession } from './transfer.ts'
import { redo, undo } from './undo.ts'
import { usage } from './usage.ts'
import { worktreeFile, worktreeFiles } from './worktree.ts'

export type { ImportProgress } from '../../history/capture/queue.ts'

/** Each is served at /api/v1/<name>. */
export const operations = {
  sessions,
  session,
  messages,
  'message-stamps': messageStamps,
  conversation,
  search,
  'search-terms': searchTerms,
  restore,
  'plan-run': planRun,
  'follow-run': followRun,
  'end-run': endRun,
  allowances,
  handoff,
  'save-handoff': saveHandoff,
  handoffs,
  'archive-handoff': archiveHandoff,
  'resume-handoff': resumeHandoff,
  checkpoint,
  log,
  diff,
  drift,
  'checkpoint-changes': checkpointChanges,
  'find-checkpoint': findCheckpoint,
  rewind,
  undo,
  redo,
  context,
  'context-history': contextHistory,
  'context-checkout': contextCheckout,
  'context-projects': contextProjectList,
  'save-context': contextSave,
  'append-ledger': ledgerAppend,
  'new-lane': newLane,
  'place-lane': placeLaneInTmux,
  'discard-lane': discardLane,
  'restore-lane': restoreLane,
  'tie-lane': tieLane,
  'start-lane': startLane,
  lane,
  'lane-diff': laneDiff,
  'lane-work': laneWork,
  'lane-merged': laneMerged,
  kill,
  modes,
  templates,
  template,
  'unapproved-templates': unapprovedTemplates,
  'approve-templates': approveTemplates,
  rename,
  pin,
  archive,
  forget,
  'forget-sessions': forgetSessions,
  status,
  statusline: statusLine,
  usage,
  journal,
  'append-journal': addToJournal,
  complete,
  'worktree-files': worktreeFiles,
  'worktree-file': worktreeFile,
  overview,
  'agent-names': agentNames,
  'agent-choices': agentChoices,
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
  storage,
  'storage-total': storageTotal,
  'prune-storage': pruneStorage,
  sync,
  import: importProgress,
  jobs: runningJobs,
  agents: agentsHealth,
  recoveries,
  denials,
} satisfies Record<string, AnyOperation>

type Operations = typeof operations

export type Api = {
  [Name in keyof Operations]: {
    method: Operations[Name]['method']
    input: z.input<Operations[Name]['input']>
    output: Awaited<ReturnType<Operations[Name]['run']>>
  }
}

/** What any of the operations needs, and a log for their failures. */
export type ApiNeeds = Operations[keyof Operations]['run'] extends (needs: infer Needs, input: never) => unknown
  ? Needs & { log: Logger }
  : never
