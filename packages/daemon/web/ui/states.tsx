import type { ComponentChildren, JSX } from 'preact'
import type { Failure } from '../data/api.ts'
import type { Resource } from '../data/resource.ts'
import { Icon, type IconName } from './icon.tsx'
import { Prose } from './prose.tsx'

export function Loading(): JSX.Element {
  return (
    <div class="loading" role="status" aria-label="Loading">
      <i />
      <i />
      <i />
      <i />
    </div>
  )
}

export function Empty({
  icon,
  title,
  children,
}: {
  icon: IconName
  title: string
  children: ComponentChildren
}): JSX.Element {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  )
}

export function Failed({ failure, retry }: { failure: Failure; retry(): void }): JSX.Element {
  return (
    <div role="alert">
      <Empty icon="alert" title={failure.message}>
        <p>
          <Prose text={failure.remedy ?? ''} />
        </p>
        <button type="button" onClick={retry}>
          Try again
        </button>
      </Empty>
    </div>
  )
}

/** What a resource holds once it is there, and until then why it is not. */
export function Loaded<Value>({
  from: { value, failure, retry },
  children,
}: {
  from: Resource<Value>
  children(value: Value): ComponentChildren
}): JSX.Element {
  const gone = failure?.status === 404
  if (value === undefined || gone) return failure ? <Failed failure={failure} retry={retry} /> : <Loading />
  return (
    <>
      {children(value)}
      {failure?.status !== undefined && <Failed failure={failure} retry={retry} />}
    </>
  )
}
