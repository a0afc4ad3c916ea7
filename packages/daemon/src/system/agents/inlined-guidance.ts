import { z } from 'zod'
import type { Guidance } from '../../model/guidance.ts'
import { optionalText } from './lenient.ts'

const FILE = /^<file name="([^"\n]+)">\n(.*?)\n<\/file>$/gms

/** The texts in a message's content, which is a string or a list of blocks. */
export const Texts = z.union([
  z.string().transform((text) => [text]),
  z.array(z.object({ text: optionalText }).catch({})).transform((blocks) => blocks.flatMap(({ text }) => text ?? [])),
])

/** What a pattern finds in a text. Its first group is the name, and its second the content. */
export function guidanceIn(text: string, kind: Guidance['kind'], pattern: RegExp): Guidance[] {
  return [...text.matchAll(pattern)].map(([, name = '', content = '']) => ({ kind, name, text: content.trim() }))
}

/** The files that Pi and OpenCode put into a prompt. */
export function inlinedFiles(prompt: string): Guidance[] {
  return guidanceIn(prompt, 'file', FILE)
}
