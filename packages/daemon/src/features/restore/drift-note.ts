import { bullets } from '../../model/markdown.ts'
import { MARK } from '../../model/marks.ts'
import { redact } from '../../system/redact/redact.ts'
import type { Move } from './plan.ts'

/** What a resumed original is told in place of a copy's closing note, or nothing if the tree is as it was. */
export async function driftNote({ destination, redact: redacting }: Move): Promise<string | undefined> {
  const drift = (await destination.tree).git?.drift ?? []
  if (drift.length === 0) return undefined
  const opening = `${MARK} The working tree changed before this session was resumed, so read files again:`
  const note = `${opening}\n${bullets(drift, drift.length, 1)}`
  return redacting ? redact(note).value : note
}
