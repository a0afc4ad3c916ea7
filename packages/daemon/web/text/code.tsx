import { count } from '@handshake/core/count'
import type { JSX } from 'preact'
import { useContext, useMemo, useState } from 'preact/hooks'
import type { Range } from '../../src/history/search/occurrences.ts'
import { CopyButton } from '../ui/copy-button.tsx'
import { highlight } from './highlight.tsx'
import { Sought, withMarks } from './marks.tsx'
import { findMatches, type Match } from './matches.ts'

const SHOWN_AT_FIRST = 20_000
const LONGEST_LINE = 1000

export function Code({ text, language }: { text: string; language?: string }): JSX.Element {
  const [whole, setWhole] = useState(false)
  const terms = useContext(Sought)
  // The letter of an escape is no part of the word after it.
  const matches = useMemo(
    () => findMatches(language === 'json' ? text.replace(/\\[\\bfnrt]/g, '  ') : text, terms),
    [text, language, terms],
  )
  const { start, end } = whole ? { start: 0, end: text.length } : firstShown(text, matches)
  const content = useMemo(
    () =>
      withMarks(
        highlight(text.slice(start, end), language),
        matches.map((match) => ({ ...match, start: match.start - start, end: match.end - start })),
      ),
    [text, start, end, language, matches],
  )
  return (
    <div class="code">
      <pre>
        {start > 0 && <span class="muted">{`… ${count(start, 'character')} before this\n`}</span>}
        <code>{content}</code>
      </pre>
      <CopyButton label="Copy code" text={text} />
      {end - start < text.length && (
        <button type="button" class="more" onClick={() => setWhole(true)}>
          Show all {count(text.length, 'character')}
        </button>
      )}
    </div>
  )
}

/** The start of a long text, or the lines around its best match. */
function firstShown(text: string, matches: Match[]): Range {
  const best = matches.find(({ score }) => score)
  const from = best && best.end > SHOWN_AT_FIRST - LONGEST_LINE ? best.start - SHOWN_AT_FIRST / 2 : 0
  const fits = from <= 0 || text.length <= SHOWN_AT_FIRST
  const start = fits ? 0 : from + text.slice(from, from + LONGEST_LINE).indexOf('\n') + 1
  return { start, end: Math.min(text.length, start + SHOWN_AT_FIRST) }
}
