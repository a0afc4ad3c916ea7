import { type Fields, type Item, SCALARS, type Scalar, type State } from '../../model/context.ts'

/** How a stale save was reconciled with what others saved meanwhile. */
export interface MergeReport {
  added: string[]
  removed: string[]
  /** To-dos that the save did not list, and that stay because others added them. */
  kept: string[]
  /** To-dos that the save listed, and that stay out because others removed them. */
  stayed_removed: string[]
  /** Fields that others changed and the save did not. */
  kept_fields: Scalar[]
  /** Fields that both changed. The save, being the later, won. */
  overwritten_fields: Scalar[]
}

/** The given fields in place of the old ones. */
export function replace(current: State, incoming: Partial<Fields>, tag: string): State {
  const next = { ...current }
  for (const field of SCALARS) next[field] = incoming[field] ?? current[field]
  if (incoming.open_todos) {
    const tags = tagsOf(current.open_todos)
    next.open_todos = [...new Set(incoming.open_todos)].map((text) => ({ text, tag: tags.get(text) ?? tag }))
  }
  return next
}

/** Applies to `current` what a writer changed since `base`, the state that it saw. */
export function merge(
  base: State,
  current: State,
  incoming: Partial<Fields>,
  tag: string,
): { state: State; report: MergeReport } {
  const mine = replace(base, incoming, tag)
  const state = { ...current, open_todos: mergeItems(base.open_todos, current.open_todos, mine.open_todos) }
  const changed = SCALARS.filter((field) => mine[field] !== base[field])
  for (const field of changed) state[field] = mine[field]

  const contested = SCALARS.filter((field) => current[field] !== base[field] && current[field] !== mine[field])
  const report = {
    added: missingFrom(current, state),
    removed: missingFrom(state, current),
    kept: missingFrom(mine, state),
    stayed_removed: missingFrom(state, mine),
    kept_fields: contested.filter((field) => !changed.includes(field)),
    overwritten_fields: contested.filter((field) => changed.includes(field)),
  }
  return { state, report }
}

/** An add-wins observed-remove set. Adding an item that is there already tags it anew, so that no earlier reader can remove it. */
function mergeItems(base: readonly Item[], current: readonly Item[], mine: readonly Item[]): Item[] {
  const [seen, listed] = [tagsOf(base), tagsOf(mine)]
  const surviving = current.filter(({ text, tag }) => listed.has(text) || seen.get(text) !== tag)
  const added = mine.filter(({ text }) => !seen.has(text))
  return [...tagsOf([...surviving, ...added])].map(([text, tag]) => ({ text, tag }))
}

function tagsOf(items: readonly Item[]): Map<string, string> {
  return new Map(items.map(({ text, tag }) => [text, tag]))
}

function missingFrom(state: State, other: State): string[] {
  const present = tagsOf(state.open_todos)
  return other.open_todos.map(({ text }) => text).filter((text) => !present.has(text))
}
