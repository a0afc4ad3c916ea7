import type { PendingHints } from '../../handoff/pending-hints.ts'
import { bullets } from '../../model/markdown.ts'
import { MARK } from '../../model/marks.ts'
import type { Session } from '../../model/session.ts'
import { redact } from '../../system/redact/redact.ts'
import type { Rewinding } from './rewind.ts'

const PATHS_TOLD = 30
const FATES = { create: 'Back again', overwrite: 'Changed', delete: 'Deleted', index: 'Staged differently' }

/** Has each session told with its next prompt that its files changed under it. `deed` says what the user did. */
export function tellOfRewind(
  notes: PendingHints,
  sessions: readonly Session[],
  deed: string,
  { changes }: Rewinding,
): void {
  if (changes.length === 0) return
  const lines = changes.map(({ action, path }) => `${FATES[action]}: ${JSON.stringify(path)}`)
  const opening = `${MARK} ${deed} What this conversation says of these files may no longer hold, so read them again:`
  const text = redact(`${opening}\n${bullets(lines, PATHS_TOLD, 1)}`).value
  for (const session of sessions) notes.add(session, text)
}
