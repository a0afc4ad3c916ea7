import type { ComponentChildren, JSX } from 'preact'
import type { Failure } from '../data/api.ts'
import { Icon } from '../ui/icon.tsx'
import { Prose } from '../ui/prose.tsx'

export function Problem({
  of: failure,
  children,
}: {
  of: Pick<Failure, 'message' | 'remedy'> | undefined
  children?: ComponentChildren
}): JSX.Element | null {
  if (!failure) return null
  return (
    <div class="callout" data-tone="error" role="alert">
      <Icon name="alert" />
      <div>
        <p>
          <strong>{failure.message}</strong>
        </p>
        {failure.remedy && (
          <p>
            <Prose text={failure.remedy} />
          </p>
        )}
        {children}
      </div>
    </div>
  )
}

export function Warnings({ of: warnings }: { of: readonly string[] }): JSX.Element | null {
  if (warnings.length === 0) return null
  return (
    <div class="callout" data-tone="waiting" role="note" aria-label="Warnings">
      <Icon name="alert" />
      <div>
        {warnings.map((warning) => (
          <p key={warning}>
            <Prose text={warning} />
          </p>
        ))}
      </div>
    </div>
  )
}
