import type { JSX } from 'preact'
import { useProjectNamer } from '../data/overview.ts'

/** Empty for none, so that it keeps its column. */
export function Project({ path }: { path: string | null }): JSX.Element {
  return (
    <span class="clip" title={path ?? undefined}>
      {useProjectNamer()(path)}
    </span>
  )
}
