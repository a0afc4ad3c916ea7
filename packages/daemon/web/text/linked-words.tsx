import { type ComponentChildren, createContext, type JSX } from 'preact'
import { useContext } from 'preact/hooks'
import type { QueryTerm } from '../../src/history/search/query.ts'
import { useQuery } from '../data/resource.ts'
import type { Place } from '../shell/route.ts'
import { Loaded } from '../ui/states.tsx'
import { Sought } from './marks.tsx'

const NONE: readonly QueryTerm[] = []

const Linked = createContext<{ message?: Place['message']; terms: readonly QueryTerm[] }>({ terms: NONE })

interface Props {
  message: Place['message']
  words: string
  children: ComponentChildren
}

/** Marks the words of a query in `message`, or without one in all that is inside. The daemon knows their other forms. */
export function WithWords({ message, words, children }: Props): JSX.Element {
  return (
    <Loaded from={useQuery('search-terms', { query: words }, { live: false })}>
      {(terms) => (
        <Linked.Provider value={{ message, terms }}>
          <FromMessage id={undefined}>{children}</FromMessage>
        </Linked.Provider>
      )}
    </Loaded>
  )
}

/** What is drawn from a message. A tool's result is drawn inside the message of its call. */
export function FromMessage({ id, children }: { id: number | undefined; children: ComponentChildren }): JSX.Element {
  const { message, terms } = useContext(Linked)
  return <Sought.Provider value={id === message ? terms : NONE}>{children}</Sought.Provider>
}
