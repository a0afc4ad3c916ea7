import { parse, TomlError } from 'smol-toml'
import type { z } from 'zod'
import { describeIssues } from '../issues.ts'

/** What comes along with text that is copied from a web page or a chat, and is hard to see as the mistake. */
const PASTED: [RegExp, string][] = [
  [/\u00a0/, 'a no-break space'],
  [/[\u2018\u2019\u201c\u201d]/, 'curly quotes'],
  [/^```/, 'a Markdown fence'],
]

/** The checked content, or what is wrong with it and on which line or under which key. */
export function parseToml<T>(text: string, schema: z.ZodType<T>): { value: T } | { fault: string } {
  try {
    const result = schema.safeParse(parse(text))
    return result.success ? { value: result.data } : { fault: describeIssues(result.error) }
  } catch (error) {
    if (error instanceof TomlError) return { fault: describeSyntax(error, text) }
    throw error
  }
}

/** The parser's own message goes on to quote the file, which may hold a server's keys. */
function describeSyntax({ message, line }: TomlError, text: string): string {
  const reason = message.replace(/^Invalid TOML document: |\n.*/gs, '')
  const source = text.split('\n')[line - 1] ?? ''
  const pasted = PASTED.find(([pattern]) => pattern.test(source))?.[1]
  return `line ${line}: ${reason}${pasted ? ` (the line has ${pasted})` : ''}`
}
