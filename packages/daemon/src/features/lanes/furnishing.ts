import type { Furnishing } from '../launch/resolve.ts'
import type { LanePlan } from './plan.ts'

const NONE: Furnishing = { copy: [], prepare: null }

/** As much of a template's `copy` and `prepare` as applies. A command could harm a directory that holds work. */
export function furnishingOf({ checkout, launch }: LanePlan): Furnishing & { warnings: string[] } {
  const { copy, prepare } = launch.furnishing ?? NONE
  if (!checkout && (copy.length > 0 || prepare))
    return { ...NONE, warnings: ["The lane has no worktree, so the template's `copy` and `prepare` are left out."] }
  if (checkout?.missing === 'nothing' && prepare)
    return { copy, prepare: null, warnings: ["The worktree is reused, so the template's `prepare` is left out."] }
  return { copy, prepare, warnings: [] }
}
