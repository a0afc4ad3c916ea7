import type { Reader } from '../agents/agent.ts'
import { DAMAGED, parseRecords } from '../agents/records.ts'
import type { Change } from '../model/change.ts'
import { DAMAGED_KIND } from '../store/health.ts'

/** What some raw lines mean. A record that is damaged, or that trips its reader, costs only itself. */
export function readLines(reader: Reader, lines: Buffer): Change[] {
  const changes: Change[] = []
  for (const record of parseRecords(lines)) {
    try {
      if (record === DAMAGED) changes.push({ type: 'unknown', kind: DAMAGED_KIND })
      else for (const change of reader.read(record)) changes.push(change)
    } catch (error) {
      changes.push({ type: 'unknown', kind: `(unreadable: ${error instanceof Error ? error.name : 'error'})` })
    }
  }
  return changes
}

export function fromJson(json: string | null): unknown {
  return json === null ? undefined : JSON.parse(json)
}

export function toJson(value: unknown): string | null {
  return JSON.stringify(value) ?? null
}
