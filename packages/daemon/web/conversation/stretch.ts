import type { MessageView } from '../../src/history/sessions/view.ts'
import { get, type Input, type Output } from '../data/api.ts'
import { type Resource, useResource } from '../data/resource.ts'
import type { Place } from '../shell/route.ts'

const PAGE = 60
/** Read before a linked message, so that a tool result has its call and a reply its question. */
const LEAD_IN = 10

export interface Page extends Output<'messages'> {
  /** The linked message, if it had been rewound or undone before it was opened. */
  rewound?: MessageView
}

export interface Stretch extends Resource<Page> {
  loadEarlier(): void
  loadLater(): void
}

/** Consecutive messages, which grow at either end and follow rewinds. A stretch that reaches the end follows new ones. */
export function useStretch(session: string, at: Place['message']): Stretch {
  const read = (where: Input<'messages'>): Promise<Page> =>
    get('messages', { session, view: 'current', limit: PAGE, ...where })

  async function around(id: number, leadIn: number): Promise<Page> {
    const [before, rest] = await Promise.all([read({ before: id, limit: leadIn }), read({ from: id })])
    return join(before, rest)
  }

  async function open(): Promise<Page> {
    if (at === undefined) return read({})
    if (at === 'last') return read({ last: true })
    const page = await around(at, LEAD_IN)
    if (page.messages.some(({ id }) => id === at)) return page
    const [linked] = (await read({ view: 'originals', all: true, from: at, limit: 1 })).messages
    return linked?.id === at ? { ...page, rewound: { ...linked, live: false } } : page
  }

  /** Those that are still in the conversation. Only what has been revised is read again. */
  async function standing(held: MessageView[], from: number): Promise<MessageView[]> {
    const sum = held.reduce((total, { stamp = 0 }) => total + stamp, 0)
    const { stamps } = await get('message-stamps', { session, from, count: held.length, sum })
    if (!stamps) return held
    const fork = held.findIndex(({ id }, index) => id !== stamps[index]?.id)
    const kept = fork < 0 ? held : held.slice(0, fork)
    const stale = kept.map(({ stamp }, index) => stamp !== stamps[index]?.stamp)
    const fresh = new Map<number, MessageView>()
    for (const [index, { id }] of kept.entries()) {
      if (!stale[index] || fresh.has(id)) continue
      const limit = stale.slice(index, index + PAGE).lastIndexOf(true) + 1
      for (const message of (await read({ from: id, limit })).messages) fresh.set(message.id, message)
    }
    return kept.map((message) => fresh.get(message.id) ?? message)
  }

  async function follow(old: Page, onwards = old.next === null): Promise<Page> {
    const first = old.messages[0]
    if (!first) return open()
    const messages = await standing(old.messages, first.id)
    const last = messages.at(-1)
    if (!last) return at === 'last' ? open() : around(first.id, PAGE)
    const page = messages === old.messages ? old : { ...old, messages }
    return onwards || messages.length < old.messages.length ? join(page, await read({ after: last.id })) : page
  }

  const stretch = useResource(`${session} ${at}`, open, (old) => follow(old))
  const { value, busy, update } = stretch
  return {
    ...stretch,
    // Not while a refresh is under way, which it would take the place of.
    loadEarlier: () => value && !busy && update(async () => join(await read({ before: value.messages[0]?.id }), value)),
    loadLater: () => value && update(() => follow(value, true)),
  }
}

function join(earlier: Page, later: Page): Page {
  return {
    messages: later.messages.length > 0 ? [...earlier.messages, ...later.messages] : earlier.messages,
    previous: earlier.previous,
    next: later.next,
    rewound: earlier.rewound ?? later.rewound,
  }
}

/** A page's messages, with the linked one where it was before it was rewound. */
export function withRewound({ messages, rewound }: Page): MessageView[] {
  if (!rewound || messages.some(({ id }) => id === rewound.id)) return messages
  return messages.toSpliced(messages.findLastIndex(({ id }) => id < rewound.id) + 1, 0, rewound)
}
