import type { Guidance } from './guidance.ts'
import { type Message, partsOf, type Text } from './message.ts'

const HEADING = /^\[Attached file: ([^\n]+)\](?:\n|$)/

/** In a tool's output, parts are joined, so a heading with no text is one that the end or another heading follows. */
const BARE_HEADINGS = /(?<=^|\n)\[Attached file: ([^\n]+)\](?=$|\n\[Attached file: )/g

/** A file that came with a prompt, as a part of its own. Without `text`, only its name could be kept. */
export function attached(name: string, text?: string): Text {
  const heading = `[Attached file: ${name.replace(/\s+/g, ' ') || 'unnamed'}]`
  return { type: 'text', text: text?.trim() ? `${heading}\n${text}` : heading }
}

/** The name of the file that a text part stands for, if it does. */
export function attachedName(text: string): string | undefined {
  return HEADING.exec(text)?.[1]
}

/** A text with something else in place of each file of which only the name was kept. */
export function replaceBareAttachments(text: string, replace: (name: string, heading: string) => string): string {
  return text.replace(BARE_HEADINGS, (heading, name) => replace(name, heading))
}

/** The attached files of a prompt whose text was kept. */
export function attachmentsOf(message: Message): Guidance[] {
  return partsOf(message.role === 'user' ? [message] : [], 'text').flatMap(({ text }): Guidance | [] => {
    const [heading = '', name] = HEADING.exec(text) ?? []
    return name && text.length > heading.length ? { kind: 'file', name, text: text.slice(heading.length) } : []
  })
}

export function mentionsAttachment(text: string): boolean {
  return text.includes('[Attached file: ')
}
