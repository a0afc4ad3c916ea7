import type { ComponentChildren, JSX } from 'preact'
import type { Resource } from '../data/resource.ts'
import { Loading } from '../ui/states.tsx'
import { Button } from './button.tsx'
import { Problem } from './notices.tsx'

/** The dry run that is on show, which is the only thing that may be confirmed. */
export function shown<Plan>({ value, busy, failure }: Resource<Plan>): Plan | undefined {
  return busy || failure ? undefined : value
}

export function Preview<Plan>({
  from: preview,
  children,
}: {
  from: Resource<Plan>
  children(plan: Plan): ComponentChildren
}): JSX.Element {
  const plan = shown(preview)
  if (plan !== undefined) return <>{children(plan)}</>
  if (!preview.failure) return <Loading />
  return (
    <Problem of={preview.failure}>
      <Button press={preview.retry}>Try again</Button>
    </Problem>
  )
}
