import { attachedName } from '../../model/attachment.ts'
import { isMarked } from '../../model/marks.ts'
import { type Message, type Part, partsOf } from '../../model/message.ts'
import { retitle, type Session, TITLE_LENGTH } from '../../model/session.ts'
import { oneLine } from '../../model/text.ts'

const BARE_COMMAND = /^[/$][a-z][\w:.-]*$/i
const COMMAND_TITLE = /^([/$][a-z][\w:.-]*?)(?:: |$)/i
const NO_PROMPT = 'No prompt'

/**
 * Titles a session by its first prompt that has words of its own. Until there is one, it has a title without a source,
 * which says what the session is: the command that began it, or else what came first.
 */
export function titleBy(session: Session, message: Message): void {
  const { title } = session
  const command = COMMAND_TITLE.exec(title ?? '')?.[1]
  if (message.role !== 'user') {
    const about = title === null || title === command ? message.parts.map(describe).find(Boolean) : undefined
    if (about && !isMarked(about)) session.title = oneLine(`${command ?? NO_PROMPT}: ${about}`, TITLE_LENGTH)
    return
  }

  const texts = partsOf([message], 'text').map(({ text }) => text)
  const words = texts.filter((text) => !attachedName(text)).join('\n\n')
  if (isMarked(words)) return
  if (BARE_COMMAND.test(words.trim())) {
    if (!command) session.title = oneLine(words, TITLE_LENGTH)
  } else if (words.trim()) retitle(session, command ? `${command}: ${words}` : words, 'prompt')
  else session.title ??= oneLine(`${NO_PROMPT}: ${texts.map(attachedName).find(Boolean) ?? 'an image'}`, TITLE_LENGTH)
}

function describe(part: Part): string | undefined {
  if (part.type === 'summary') return 'continues an earlier conversation'
  if (part.type === 'text' || part.type === 'notice') return part.text.trim()
  if (part.type === 'tool_call') return `ran ${part.action?.kind === 'shell' ? part.action.command : part.name}`
  return undefined
}
