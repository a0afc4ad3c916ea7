import type { Change, Facts } from '../../../model/change.ts'
import { type Image, type Message, partsOf } from '../../../model/message.ts'

/** The provider and model of replies that came from another agent. */
export const CARRIED = 'handshake'

/** OpenCode keeps a reply, its calls' results and its failure in one message. These are its pieces, in order. */
export const SLOTS = ['said', 'results', 'notice'] as const
export type Slots = Partial<Record<(typeof SLOTS)[number], Message>>

const PLACEHOLDER_TITLE = /^(New|Child) session - \d{4}-\d\d-\d\dT/

/**
 * A native message gives an empty entry under its own id, and then one entry for each of its slots that has content.
 * So an undo has a place to point at even when it names a message with nothing but injected text.
 */
export function entriesOf(id: string, slots: Slots): Change[] {
  const changes: Change[] = [{ type: 'entry', key: id }]
  for (const slot of SLOTS) {
    const message = slots[slot]
    if (!message?.parts.length) continue
    changes.push({ type: 'entry', key: `${id}:${slot}`, message, revises: true })
    for (const { file } of partsOf([message], 'tool_result')) if (file) changes.push({ type: 'file', name: file })
  }
  return changes
}

/** OpenCode does not record who chose a title. */
export function titleOf(text: string | undefined): Pick<Facts, 'title'> {
  return text && !PLACEHOLDER_TITLE.test(text) ? { title: { text, by: 'agent' } } : {}
}

export function modelOf(model: string | undefined): Facts[] {
  return model && model !== CARRIED ? [{ type: 'facts', model }] : []
}

export function imageAt(url: string, mime: string): Image | undefined {
  const prefix = /^data:[^,]*;base64,/.exec(url)?.[0]
  return prefix && mime.startsWith('image/')
    ? { type: 'image', mediaType: mime, data: url.slice(prefix.length) }
    : undefined
}
