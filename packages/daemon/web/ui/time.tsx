import type { JSX } from 'preact'
import { ago, moment } from '../text/format.ts'

export function Time({ at, exact = false }: { at: string | null; exact?: boolean }): JSX.Element | null {
  if (at === null) return null
  return (
    <time dateTime={at} title={at}>
      {exact ? moment(at) : ago(at)}
    </time>
  )
}
