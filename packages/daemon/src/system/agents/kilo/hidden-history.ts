import type { RawCopy } from '../agent.ts'
import { reassemble } from '../opencode/reassemble.ts'
import { nativeId } from '../opencode/v1/compose.ts'

/**
 * Kilo takes a prompt whose id sorts above the newest one's for a queued prompt, and keeps it and its replies from the
 * model, though the screen shows them. Ids follow the clock, and wrap every 795 days.
 */
export function hiddenHistory(copy: RawCopy, now: number): string | undefined {
  const next = nativeId('msg', now + 1, 0)
  const isHidden = [...reassemble(copy).messages].some(
    ([id, message]) => id > next && message.type === 'message' && message.info.role === 'user',
  )
  return isHidden
    ? `Kilo CLI would keep this session's earlier turns from its model, since their ids sort above today's.`
    : undefined
}
