import type { MessageView } from '../../src/history/sessions/view.ts'
import { get, type Input, type Output } from '../data/api.ts'
import { type Resource, useResource } from '../data/resource.ts'
import type { Place } from '../shell/route.ts'

const PAGE = 60
/** Read before a linked message, so that a tool result has its call and a reply its question. */
const LEAD_IN = 10
/** The last few messages may still be rewritten or rewound. */
const UNSETTLED = 10

type Page = Output<'messages'>

export interface Stretch extends Resource<Page> {
  loadEarlier(): void
  loadLater(): void
}

/** Consecutive messages, which grow at either end. A stretch that reaches the end follows new ones. */
export function useStretch(session: string, at: Place['message']): Stretch {
  const read = (where: Input<'messages'>): Promise<Page> => get('messages', { session, limit: PAGE, ...where })

  async function open(): Promise<Page> {
    if (at === undefined) return read({})
    if (at === 'last') return read({ last: true })
    const [before, rest] = await Promise.all([read({ before: at, limit: LEAD_IN }), read({ after: at - 1 })])
    return join(before, rest)
  }

  async function follow(old: Page): Promise<Page> {
    if (old.next !== null) return old
    const settled = old.messages.slice(0, -UNSETTLED)
    const first = old.messages[0]
    const tail = await read({ after: settled.at(-1)?.id ?? (first && first.id - 1) })
    return join({ ...old, messages: settled }, tail)
  }

  const stretch = useResource(`${session} ${at}`, open, follow)
  const { value, update } = stretch
  const idAt = (end: 0 | -1): MessageView['id'] | undefined => value?.messages.at(end)?.id
  return {
    ...stretch,
    loadEarlier: () => value && update(async () => join(await read({ before: idAt(0) }), value)),
    loadLater: () => value && update(async () => join(value, await read({ after: idAt(-1) }))),
  }
}

function join(earlier: Page, later: Page): Page {
  return { messages: [...earlier.messages, ...later.messages], previous: earlier.previous, next: later.next }
}
