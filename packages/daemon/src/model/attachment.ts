import type { Text } from './message.ts'

const HEADING = /^\[Attached file: ([^\n]+)\](?:\n|$)/

/** A file that came with a prompt, as a part of its own. Without `text`, only its name could be kept. */
export function attached(name: string, text?: string): Text {
  const heading = `[Attached file: ${name.replace(/\s+/g, ' ') || 'unnamed'}]`
  return { type: 'text', text: text?.trim() ? `${heading}\n${text}` : heading }
}

/** The name of the file that a text part stands for, if it does. */
export function attachedName(text: string): string | undefined {
  return HEADING.exec(text)?.[1]
}
