import { type ComponentChildren, cloneElement, createContext, isValidElement, type JSX, toChildArray } from 'preact'
import { useContext, useMemo } from 'preact/hooks'
import type { QueryTerm } from '../../src/history/search/query.ts'
import { findMatches, type Match } from './matches.ts'

/** The words of an element of these kinds do not run on into those of the next. */
const BLOCK = /^(p|h\d|li|t[dh]|br|hr|blockquote|[ou]l)$/

/** The words to mark in whatever is inside. */
export const Sought = createContext<readonly QueryTerm[]>([])

/** Its children with the sought words marked, also across elements. A component among them has to mark its own. */
export function Marked({ children }: { children: ComponentChildren }): JSX.Element {
  const terms = useContext(Sought)
  const content = useMemo(
    () => (terms.length > 0 ? withMarks(children, findMatches(textOf(children), terms)) : children),
    [children, terms],
  )
  return <>{content}</>
}

function textOf(children: ComponentChildren): string {
  return toChildArray(children)
    .map((child) => {
      if (!isValidElement(child)) return String(child)
      if (typeof child.type !== 'string') return '\n'
      return (BLOCK.test(child.type) ? '\n' : '') + textOf(child.props.children)
    })
    .join('')
}

/** `matches` are in the text of `children`. The best one's marks tell its score, for whoever scrolls to it. */
export function withMarks(children: ComponentChildren, matches: Match[]): ComponentChildren {
  let offset = 0

  function inText(text: string): ComponentChildren {
    const from = offset
    offset += text.length
    const pieces: ComponentChildren[] = []
    let done = 0
    for (const { start, end, score } of matches.filter(({ start, end }) => end > from && start < offset)) {
      const begin = Math.max(0, start - from)
      pieces.push(text.slice(done, begin), <mark data-score={score}>{text.slice(begin, end - from)}</mark>)
      done = end - from
    }
    return [...pieces, text.slice(done)]
  }

  function inAll(nodes: ComponentChildren): ComponentChildren {
    return toChildArray(nodes).map((child) => {
      if (!isValidElement(child)) return inText(String(child))
      if (typeof child.type !== 'string' || BLOCK.test(child.type)) offset++
      const inner = typeof child.type === 'string' ? child.props.children : undefined
      return inner === undefined ? child : cloneElement(child, {}, inAll(inner))
    })
  }

  return matches.length > 0 ? inAll(children) : children
}

/** Scrolls to the best match. Thinking is not searched, so a match there comes after an equal one elsewhere. */
export function showBestMark(within: HTMLElement): void {
  const scoreOf = (mark: HTMLElement): number => Number(mark.dataset.score)
  const isThought = (mark: HTMLElement): number => Number(mark.closest('.reasoning') !== null)
  const [best] = [...within.querySelectorAll<HTMLElement>('mark[data-score]')].sort(
    (a, b) => scoreOf(b) - scoreOf(a) || isThought(a) - isThought(b),
  )
  best?.scrollIntoView({ block: 'center', inline: 'nearest' })
}
