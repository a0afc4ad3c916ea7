import type { JSX } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import { CopyButton } from '../ui/copy-button.tsx'
import { counted } from './format.ts'
import { highlight } from './highlight.tsx'

const SHOWN_AT_FIRST = 20_000

export function Code({ text, language }: { text: string; language?: string }): JSX.Element {
  const [whole, setWhole] = useState(false)
  const shown = whole ? text : text.slice(0, SHOWN_AT_FIRST)
  const content = useMemo(() => highlight(shown, language), [shown, language])
  return (
    <div class="code">
      <pre>
        <code>{content}</code>
      </pre>
      <CopyButton label="Copy code" text={text} />
      {shown.length < text.length && (
        <button type="button" class="more" onClick={() => setWhole(true)}>
          Show all {counted(text.length, 'character')}
        </button>
      )}
    </div>
  )
}
