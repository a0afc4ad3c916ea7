import { type Fields, SCALARS } from '../../model/context.ts'
import { redact, type Secrets } from '../../system/redact/redact.ts'

const MARK = '[REDACTED:'

export function hasPlaceholder(value: unknown): boolean {
  return JSON.stringify(value).includes(MARK)
}

/**
 * A writer loaded `seen` without its secrets. A field, line or to-do that comes back as it was shown stands for
 * the original. Otherwise it would count as a change, erasing the secret and overriding the changes of others.
 * `nearby` are the secrets of the ledger, which were also hidden if it was loaded along.
 */
export function withOriginals(incoming: Partial<Fields>, seen: Fields, nearby: Secrets): Partial<Fields> {
  const views = [redact(seen).value, redact(seen, nearby).value]
  const restored = { ...incoming }
  for (const field of SCALARS) {
    const text = incoming[field]
    if (!text?.includes(MARK)) continue
    const shown = views.map((view) => view[field])
    const lines = shown.map((each) => each.split('\n'))
    restored[field] = shown.includes(text)
      ? seen[field]
      : text
          .split('\n')
          .map(restorer(seen[field].split('\n'), lines))
          .join('\n')
  }
  const todos = views.map((view) => view.open_todos)
  restored.open_todos = incoming.open_todos?.map(restorer(seen.open_todos, todos))
  return restored
}

/** Texts that differ only in their secrets look alike, and are given back in order. */
function restorer(originals: readonly string[], views: readonly string[][]): (text: string) => string {
  // Hiding a key of several lines shifts the lines after it, so each is then redacted alone.
  const shownAs = (view: readonly string[], index: number): string | undefined =>
    view.length === originals.length ? view[index] : redact(originals[index]).value
  const unused = originals.map((original, index) => ({ original, shown: views.map((view) => shownAs(view, index)) }))
  return (text) => {
    const index = unused.findIndex(({ shown }) => shown.includes(text))
    return (index < 0 ? undefined : unused.splice(index, 1)[0]?.original) ?? text
  }
}
