// The text of a mentioned file is nobody's words. It is carried from the raw records, with the user's rules.
import type { Text } from '../../model/message.ts'
import { unlessBlank } from './parts.ts'

/** How Pi and OpenCode put a file into a prompt. An image's block holds at most a note on one line. */
const INLINED = /<file name="([^"\n]+)">(?:\n.*?\n|[^\n]*)<\/file>(?:\n|$)/gs

/** What was typed, without the files that were put into it. Where that is nothing, their names. */
export function typedBeside(prompt: string, mentioned: readonly string[] = []): Text[] {
  const inlined = [...prompt.matchAll(INLINED)].map(([, name]) => name)
  const words = inlined.length > 0 ? prompt.replace(INLINED, '').trim() : prompt
  return unlessBlank('text', words.trim() ? words : [...inlined, ...mentioned].map((name) => `@${name}`).join(' '))
}
