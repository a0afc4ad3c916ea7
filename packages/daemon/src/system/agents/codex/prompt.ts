// What a person said in a thread. Codex also sends its own context and nudges in the user's role.
import { z } from 'zod'
import { attached } from '../../../model/attachment.ts'
import type { Change } from '../../../model/change.ts'
import type { Image, Text } from '../../../model/message.ts'
import { unlessBlank } from '../parts.ts'
import { Blocks, partsOfBlocks } from './content.ts'
import { digest, type Fields, recall, remember, say, type Thread } from './thread.ts'

const INJECTED_TAGS = `environment_context user_instructions skill user_shell_command turn_aborted subagent_notification
  hook_prompt goal_context codex_internal_context recommended_plugins user_action`.split(/\s+/)
const INJECTED = new RegExp(`^\\s*(?:# AGENTS\\.md instructions|<(?:${INJECTED_TAGS.join('|')})[\\s>])`)
/** Shaped like Codex's context or its warnings to the model. A person may type that too, and then an event says so. */
const DOUBTFUL = /^\s*(?:<([a-z]+[_-][\w-]+)[\s>].*<\/\1>\s*$|Warning: )/s
const MAYBE_DOUBTFUL = /<\/[a-z]+[_-]|Warning: /
const IMAGE_WRAPPER = /^(?:<image(?: [^\n]*)?>|<\/image>)$/
/** The IDE and the desktop app put sections of context ahead of the request. */
const WRAPPER = /^\s*(?:# [^\n]+:|<[a-z]+[_-]).*?## My request(?: for Codex)?:\s*/s
const WRAPPER_SECTION = /^# ([^\n]+):\n(.*?)(?=^# [^\n]+:$|## My request)/gms
/** What merely happened to be open. */
const ON_SCREEN = /\bIDE\b|browser|tabs/
const MENTIONED_FILE = /^## [^\n]*?: ((?:\/|[A-Za-z]:[\\/])[^\n]*)$/gm

const Goal = z.object({
  turnId: z.string().nullish(),
  goal: z.object({ objective: z.string(), createdAt: z.number().optional() }),
})
const Review = z.object({ target: z.object({ instructions: z.string().optional() }).optional() })

/** Newer releases label each block's kind; older ones do not. */
export function readPrompt(thread: Thread, blocks: Blocks, kinds: readonly string[], id: string): Change[] {
  const spoken = blocks.filter(({ text = '' }, index) => {
    const kind = kinds[index] ?? 'unknown'
    return (kind === 'unknown' ? wasTyped(thread, text) : kind.startsWith('user.')) && !IMAGE_WRAPPER.test(text)
  })
  const parts = partsOfBlocks(spoken).flatMap(unwrapped)
  const [first] = parts
  if (!first) return []
  thread.typed = undefined
  const words = first.type === 'text' ? digest(first.text.replace(/^\/goal /, '').trim()) : undefined
  // A client may send a goal as a prompt too.
  if (parts.length === 1 && words && thread.asked?.words === words && isLast(thread, 'goal')) return []
  return ask(thread, parts, { words, as: 'prompt' }, id)
}

function wasTyped(thread: Thread, text: string): boolean {
  if (INJECTED.test(text)) return false
  if (!DOUBTFUL.test(text) || thread.typed?.includes(text.trim())) return true
  remember(thread.withheld, digest(text))
  return false
}

/** The event that shows a prompt on the screen. It comes just before or after the item, and never for injected text. */
export function readTyped(thread: Thread, { message, content }: Fields): Change[] {
  const blocks = typeof message === 'string' ? [{ text: message }] : (Blocks.safeParse(content).data ?? [])
  const text = blocks.map((block) => block.text ?? '').join('')
  if (!MAYBE_DOUBTFUL.test(text)) return []
  const key = digest(text)
  if (recall(thread.withheld, (each) => each === key)) return say(thread, 'user', [{ type: 'text', text }])
  thread.typed = text
  return []
}

/** The event repeats as a goal is paused or makes progress. One within a turn is the model's own doing. */
export function readGoal(thread: Thread, event: Fields): Change[] {
  const { turnId, goal } = Goal.safeParse(event).data ?? {}
  if (!goal) return []
  const words = digest(goal.objective.trim())
  const known = thread.goal
  thread.goal = `${words}:${goal.createdAt ?? ''}`
  const isEcho = thread.asked?.words === words && isLast(thread, 'prompt')
  if (known === thread.goal || isEcho || (turnId && thread.asked)) return []
  return ask(thread, unlessBlank('text', goal.objective), { words, as: 'goal' })
}

/** A review runs in a thread of its own, so this one has no prompt for it. */
export function readReview(thread: Thread, event: Fields): Change[] {
  const instructions = Review.safeParse(event).data?.target?.instructions ?? ''
  const text = `/review ${instructions}`.trim()
  return ask(thread, [{ type: 'text', text }], { words: digest(instructions.trim()), as: 'goal' })
}

function ask(thread: Thread, parts: (Text | Image)[], what: NonNullable<Thread['asked']>, id?: string): Change[] {
  const changes = say(thread, 'user', parts, id)
  thread.asked = { ...what, key: thread.last }
  return changes
}

function isLast({ asked, last }: Thread, as: 'prompt' | 'goal'): boolean {
  return asked?.as === as && asked.key === last
}

/** The request, then the files that the user attached and the comments that they left on a diff or a page. */
function unwrapped(part: Text | Image): (Text | Image)[] {
  const wrapper = part.type === 'text' ? WRAPPER.exec(part.text)?.[0] : undefined
  if (part.type !== 'text' || !wrapper) return [part]
  const added = [...wrapper.matchAll(WRAPPER_SECTION)].flatMap(([, heading = '', body = '']): Text[] => {
    if (heading.startsWith('Files ')) return [...body.matchAll(MENTIONED_FILE)].map(([, path = '']) => attached(path))
    if (/comment|annotation/i.test(heading)) return unlessBlank('text', `${heading}:\n${body.trim()}`)
    return ON_SCREEN.test(heading) || !body.trim() ? [] : [attached(heading, body.trim())]
  })
  return [...unlessBlank('text', part.text.slice(wrapper.length)), ...added]
}

/** A thread may be named by the start of its first prompt, wrapper and all. */
export function isWrapperTitle(title: string): boolean {
  return /^\s*# (?:Files \w+ by the user|Context from my IDE setup):/.test(title)
}
