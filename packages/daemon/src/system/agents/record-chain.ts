// Records that each name the one before as their parent, and so form a tree.
import { randomUUID } from 'node:crypto'
import type { Position } from '../../model/change.ts'

/** Where a record with this parent goes. Null is the root, and one that names none just goes on. */
export function below(parent: string | null | undefined): Position | undefined {
  if (parent === null) return { at: 'start' }
  return parent ? { at: 'after', key: parent, parent: true } : undefined
}

/** Links some records into one chain that ends now, as Claude Code and Qwen Code write it. */
export function chained(bodies: readonly object[]): object[] {
  const uuids = bodies.map(() => randomUUID())
  const start = Date.now() - bodies.length
  return bodies.map((body, index) => ({
    parentUuid: uuids[index - 1] ?? null,
    ...body,
    uuid: uuids[index],
    timestamp: new Date(start + index).toISOString(),
  }))
}
