import type { Source } from './agent.ts'

/** Leaves out a session that has come before. `seen` holds the native ids so far. */
export function* firstOfEach(sources: Iterable<Source>, seen = new Set<string>()): Generator<Source> {
  for (const source of sources) {
    if (!seen.has(source.nativeId)) yield source
    seen.add(source.nativeId)
  }
}
