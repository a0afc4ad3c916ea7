import { HandshakeError } from '@handshake/core/errors'
import type { Api } from '@handshake/daemon/api/operations/index'
import type { Condition } from '@handshake/hooks/install/inspect'
import { type Edit, obstaclesTo, rivalsOf } from '@handshake/hooks/install/plan'
import { count } from '../terminal/words.ts'

export const RUN_SETUP = 'Run `handshake setup`.'
const FAILURES_SHOWN = 5

/** What the tables hold that no transcript can give back. */
const KEPT_ONLY_HERE: Record<string, string> = {
  sessions: 'sessions or their titles',
  checkpoints: 'checkpoints',
  snapshots: 'saved files',
  blobs: 'saved files',
  pieces: 'saved files',
  blob_roots: 'saved files',
  snapshot_roots: 'saved files',
  side_files: 'saved files',
  context_versions: 'project contexts',
  context_ledger: 'project contexts',
  topics: 'topic handoffs',
  journal: 'journal entries',
  tags: 'tags',
  lanes: 'lanes',
  remote: 'sync settings',
}

export interface Finding {
  severity: 'broken' | 'warning'
  problem: string
  remedy: string
}

export type Saving = Api['agents']['output'][number]

type Recovery = Api['recoveries']['output'][number]

export function broken(problem: string, remedy: string): Finding {
  return { severity: 'broken', problem, remedy }
}

export function warning(problem: string, remedy: string): Finding {
  return { severity: 'warning', problem, remedy }
}

export function failureFinding(error: unknown): Finding {
  if (error instanceof HandshakeError) return broken(error.message, error.remedy)
  throw error
}

export function recoveryFinding({ time, folder, recovered, incomplete, damagedTables }: Recovery): Finding {
  const amounts = [
    count(recovered.sessions, 'session'),
    count(recovered.checkpoints, 'checkpoint'),
    count(recovered.contexts, 'project context'),
  ]
  const ids = incomplete.slice(0, FAILURES_SHOWN).join(', ') + (incomplete.length > FAILURES_SHOWN ? ', …' : '')
  const doubtful = new Set(damagedTables.flatMap((table) => KEPT_ONLY_HERE[table] ?? []))
  const losses = [
    incomplete.length > 0 && `${count(incomplete.length, 'session')} may be incomplete (${ids}).`,
    doubtful.size > 0 && `Some ${[...doubtful].join(', ')} may be lost.`,
  ].filter((loss) => loss !== false)
  return warning(
    [`The database was found damaged on ${time.slice(0, 10)}. Recovered: ${amounts.join(', ')}.`, ...losses].join(' '),
    `The old file is in ${folder}. Delete that folder once you no longer need it.`,
  )
}

export function conditionFindings(path: string, condition: Condition): Finding[] {
  switch (condition) {
    case 'current':
      return []
    case 'outdated':
      return [
        warning(`${path} is as an earlier setup wrote it, and may not work with a newer Node or agent.`, RUN_SETUP),
      ]
    case 'damaged':
      return [broken(`Handshake's part of ${path} was edited, or runs a Node or Handshake that has moved.`, RUN_SETUP)]
    case 'missing':
      return [broken(`What setup adds to ${path} is not there.`, RUN_SETUP)]
  }
}

export function obstacleFindings(label: string, edit: Edit): Finding[] {
  return [
    ...obstaclesTo(edit).map((obstacle) =>
      broken(`${edit.path} has ${obstacle}, so ${label} runs none of its hooks.`, 'Take that out of the file.'),
    ),
    ...rivalsOf(edit).map((rival) =>
      warning(
        `${edit.path} has ${rival} that setup did not write, which is left as it is.`,
        "To get Handshake's, rename or remove it and run `handshake setup`.",
      ),
    ),
  ]
}

export function savingFindings({
  sessions,
  lastHookAt,
  unsaved,
  unknownRecords,
  damagedRecords,
  oversizedRecords,
  gaps,
  latestNotUnderstood,
  failures,
  stall,
}: Saving): Finding[] {
  const shown = failures.slice(0, FAILURES_SHOWN)
  const retry = 'Mend the cause, then run `handshake sync`.'
  return [
    ...shown.map(({ path, message, remedy }) => broken(`${path} cannot be saved: ${message}`, remedy ?? retry)),
    failures.length > shown.length && broken(`${count(failures.length - shown.length, 'more source')} too.`, retry),
    unsaved > 0 && warning(`${count(unsaved, 'session')} still to be saved.`, '`handshake sync` waits for that.'),
    // These two are the first hints of a stall, which then speaks for them.
    !stall &&
      lastHookAt !== null &&
      sessions + unsaved === 0 &&
      warning(
        'Hooks arrive, but no session has been saved.',
        'If the agent has replied since, run `handshake setup` in the shell that you start it from, or update Handshake.',
      ),
    !stall &&
      latestNotUnderstood &&
      warning(
        'The agent is active, but nothing in its latest session was understood. Its format may have changed.',
        'Update Handshake. The raw records are saved, and will be read again.',
      ),
    unknownRecords > 0 &&
      warning(
        `${count(unknownRecords, 'record')} not understood.`,
        'A newer Handshake may read them from the raw copy.',
      ),
    damagedRecords > 0 &&
      warning(`${count(damagedRecords, 'damaged record')} in the agent's files.`, 'Nothing to do: the rest is saved.'),
    oversizedRecords > 0 &&
      warning(`${count(oversizedRecords, 'record')} beyond a limit.`, 'The rest is saved. See docs/storage.md.'),
    gaps > 0 &&
      warning(
        `${count(gaps, 'gap')} in the agent's files, where a record follows one that is not there.`,
        'Nothing to do: the records are joined in the order in which they were written.',
      ),
  ].filter((finding) => finding !== false)
}
