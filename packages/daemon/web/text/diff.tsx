import { count } from '@handshake/core/count'
import type { JSX } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import { highlight } from './highlight.tsx'
import type { Line } from './patch.ts'

const LINES_AT_ONCE = 400

export function Diff({ lines, language }: { lines: Line[]; language?: string }): JSX.Element {
  const [shown, setShown] = useState(LINES_AT_ONCE)
  const rows = useMemo(() => lines.slice(0, shown).map((line) => row(line, language)), [lines, shown, language])
  return (
    <div class="diff" data-numbered={lines.some(({ before, after }) => before ?? after)}>
      {rows}
      {shown < lines.length && (
        <button type="button" class="more" onClick={() => setShown(shown * 3)}>
          Show more ({count(lines.length - shown, 'line')} left)
        </button>
      )}
    </div>
  )
}

function row({ kind, text, before, after }: Line, language: string | undefined): JSX.Element {
  const Text = kind === 'added' ? 'ins' : kind === 'removed' ? 'del' : 'span'
  return (
    <div class={kind} data-before={before} data-after={after}>
      <Text>{kind === 'note' ? text : highlight(text, language)}</Text>
    </div>
  )
}
