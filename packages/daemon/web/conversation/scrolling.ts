import type { RefObject } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { MessageView } from '../../src/history/sessions/view.ts'
import type { Place } from '../shell/route.ts'
import { showBestMark } from '../text/marks.tsx'

const NEAR_END_PX = 80

/**
 * Scrolls to where a conversation was opened, holds still as earlier messages arrive, and follows the end from the end.
 * When all that was shown is gone, it goes to what took its place.
 */
export function useScrolling(
  list: RefObject<HTMLElement | null>,
  { messages, next }: { messages: MessageView[]; next: number | null },
  at: Place['message'],
): void {
  const page = document.documentElement
  const shown = useRef<{ first?: number; ended: boolean } | null>(null)
  // Measured while rendering, which is before the new messages are in the document.
  const height = page.scrollHeight
  const top = scrollY

  useLayoutEffect(() => {
    const before = shown.current
    shown.current = { first: messages[0]?.id, ended: next === null }
    if (before === null) {
      const linked = list.current?.querySelector<HTMLElement>('[aria-current=true]')
      linked?.scrollIntoView({ block: linked.offsetHeight > innerHeight / 2 ? 'start' : 'center' })
      if (linked) showBestMark(linked)
      linked?.focus({ preventScroll: true })
      if (at === 'last') scrollTo(0, page.scrollHeight)
      return
    }
    const wasAtEnd = before.ended && (top > 0 || at === 'last') && height - top - innerHeight < NEAR_END_PX
    const kept = messages.findIndex(({ id }) => id === before.first)
    if (kept > 0) scrollTo(0, top + page.scrollHeight - height)
    else if (wasAtEnd && (kept === 0 || next === null)) scrollTo(0, page.scrollHeight)
    else if (kept < 0) {
      const successor = messages.find(({ id }) => id > (before.first ?? 0))
      const article = successor && document.getElementById(`message-${successor.id}`)
      if (article) article.scrollIntoView({ block: 'center' })
      else scrollTo(0, page.scrollHeight)
    }
  }, [messages])
}
