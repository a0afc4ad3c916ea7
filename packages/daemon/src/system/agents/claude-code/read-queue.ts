// What is typed while the agent works goes through a queue. Older releases record it nowhere else.
import { z } from 'zod'
import type { Change } from '../../../model/change.ts'
import { digestOf } from '../../../model/hash.ts'
import { type Message, only } from '../../../model/message.ts'
import { head, shorten } from '../../../model/text.ts'
import { parseTime } from '../../../model/time.ts'
import { withoutInjections } from './markup.ts'
import { isLocalCommand } from './read-commands.ts'
import { notificationsIn } from './read-jobs.ts'
import { textIn } from './read-parts.ts'
import { ownWords } from './read-prompt.ts'
import type { ChainRecord, QueueOperation } from './schema.ts'

const MAX_ITEMS = 50
const MAX_CHARACTERS = 64_000
const MIN_KEPT = 400

/** `text` is empty for what only holds a place, such as a notification. */
const Item = z.object({ digest: z.string(), text: z.string(), time: z.number().optional() })
type Item = z.infer<typeof Item>

export const Queue = z.object({
  waiting: z.array(Item).default([]),
  /** Given to the model in mid-turn. They become messages at its next reply, unless a record of theirs comes first. */
  taken: z.array(Item).default([]),
  /** The next prompts come out of the queue. */
  dequeued: z.boolean().default(false),
})
type Queue = z.infer<typeof Queue>

export function readOperation(queue: Queue, { operation, content, reason, timestamp }: QueueOperation): void {
  const raw = textIn(content).trim()
  const digest = digestOf(raw)
  if (operation === 'enqueue') {
    const used = [...queue.waiting, ...queue.taken].reduce((sum, { text }) => sum + text.length, 0)
    const room = Math.max(MIN_KEPT, (MAX_CHARACTERS - used) / 2)
    const text = shorten(spokenIn(raw), Math.floor(room * 0.75), Math.floor(room * 0.25))
    queue.waiting = [...queue.waiting, { digest, text, time: parseTime(timestamp) }].slice(-MAX_ITEMS)
  } else if (operation === 'popAll') queue.waiting = []
  else {
    const index = raw ? queue.waiting.findIndex((item) => item.digest === digest) : 0
    const [item] = index < 0 ? [] : queue.waiting.splice(index, 1)
    const isGiven = operation === 'remove' && (!reason || reason.startsWith('absorbed'))
    if (isGiven && item?.text) queue.taken = [...queue.taken, item].slice(-MAX_ITEMS)
    queue.dequeued ||= operation === 'dequeue'
  }
}

function spokenIn(raw: string): string {
  const isNoRequest = /^\/[\w:-]+$/.test(raw) || isLocalCommand(raw) || notificationsIn(raw).length > 0
  return isNoRequest ? '' : ownWords(withoutInjections(raw))
}

/** The queued messages that belong before a chain record. */
export function queuedBefore(
  queue: Queue,
  record: ChainRecord,
  message: Message | undefined,
  replyId?: string,
): Change[] {
  const { type, attachment } = record
  const isPrompt = type === 'user' && message?.role === 'user' && message.parts[0]?.type !== 'tool_result'
  if (type === 'assistant') queue.dequeued = false
  if (queue.waiting.length + queue.taken.length === 0) return []

  if (attachment?.type === 'queued_command') claim(queue, textIn(attachment.prompt), queue.waiting)
  else if (type === 'user') claim(queue, textIn(record.message?.content), [])
  // A prompt that did not wait shows that the queue is empty. Nothing records that an exit empties it.
  if (isPrompt && !queue.dequeued) queue.waiting = []

  const opensReply = type === 'assistant' && (replyId === undefined || record.message?.id !== replyId)
  const isInterruption = message?.parts.some((part) => part.type === 'notice' && part.kind === 'interrupted')
  if (!opensReply && !isPrompt && !isInterruption && record.subtype !== 'compact_boundary') return []
  return queue.taken.splice(0).map(({ digest, text, time }) => ({
    type: 'entry',
    key: `queued ${time} ${digest}`,
    message: { ...only('user', { type: 'text', text }), time },
  }))
}

/** Forgets the item that a record holds the words of. */
function claim({ taken }: Queue, words: string, waiting: Item[]): void {
  const digest = digestOf(words.trim())
  const item =
    [...taken, ...waiting].find((each) => each.text && each.digest === digest) ??
    taken.find(({ text }) => text.length > 20 && words.includes(head(text, 200)))
  if (item && taken.includes(item)) taken.splice(taken.indexOf(item), 1)
  else if (item) item.text = ''
}
