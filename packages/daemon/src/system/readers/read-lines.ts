import type { Change, Facts } from '../../model/change.ts'
import { isShallow } from '../../model/json.ts'
import type { Message } from '../../model/message.ts'
import type { Agent, Reader, Source } from '../agents/agent.ts'
import { CROWDED, DAMAGED, parseRecords } from '../agents/records.ts'
import { DAMAGED_KIND, OVERSIZED_KIND, TOO_DEEP_KIND } from '../store/health.ts'

const MAX_NAME_LENGTH = 4096

/** What some raw lines mean. A record that is damaged, or that trips its reader, costs only itself. */
export function readLines(reader: Reader, lines: Buffer): Change[] {
  const changes: Change[] = []
  forEachChange(reader, lines, (change) => changes.push(change))
  return changes
}

/** The same, a change at a time, so that a record's long texts need not outlive it. */
export function forEachChange(reader: Reader, lines: Buffer, take: (change: Change) => void): void {
  const skip = (kind: string): void => take({ type: 'unknown', kind })

  function add(change: Change): void {
    const wasTooDeep = change.type === 'entry' && change.message && dropDeepInputs(change.message)
    if (change.type === 'facts' && hasLongName(change)) skip(OVERSIZED_KIND)
    else take(change)
    if (wasTooDeep) skip(TOO_DEEP_KIND)
  }

  for (const record of parseRecords(lines)) {
    try {
      if (record === DAMAGED) skip(DAMAGED_KIND)
      else if (record === CROWDED) skip(OVERSIZED_KIND)
      else for (const change of reader.read(record)) add(change)
    } catch (error) {
      skip(`(unreadable: ${error instanceof Error ? error.name : 'error'})`)
    }
  }
}

/** These go into the session's own row, which every listing reads. */
function hasLongName({ cwd, model, branch, forkedFrom, parent }: Facts): boolean {
  const isLong = (name = ''): boolean => name.length > MAX_NAME_LENGTH
  return isLong(cwd) || isLong(model) || isLong(branch) || isLong(forkedFrom) || isLong(parent?.nativeId)
}

/** A call's input is the only JSON that a reader passes on unchecked. Says whether any had to go. */
function dropDeepInputs({ parts }: Message): boolean {
  let dropped = false
  for (const part of parts) {
    if (part.type !== 'tool_call' || isShallow(part.input)) continue
    part.input = {}
    dropped = true
  }
  return dropped
}

export function fromJson(json: string | null): unknown {
  return json === null ? undefined : JSON.parse(json)
}

export function toJson(value: unknown): string | null {
  return JSON.stringify(value) ?? null
}

/** Reads a source from its start, a batch at a time, and stores nothing. */
export async function* changesIn(agent: Agent, source: Source): AsyncGenerator<Change[]> {
  const reader = agent.reader()
  for await (const { lines } of agent.transcripts.pull(source, undefined)) yield readLines(reader, lines)
}
