import { messageOf } from '@handshake/core/errors'
import { parse } from 'smol-toml'
import type { z } from 'zod'
import { describeIssues } from '../model/issues.ts'

/** A file's text, as any editor may have saved it. TextDecoder drops a byte order mark. */
export function decodeText(bytes: Buffer): string {
  return new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes)
}

/** The checked content, or what is wrong with it and on which line or under which key. */
export function parseToml<T>(text: string, schema: z.ZodType<T>): { value: T } | { fault: string } {
  let value: unknown
  try {
    value = parse(text)
  } catch (error) {
    return { fault: messageOf(error).trim() }
  }
  const result = schema.safeParse(value)
  return result.success ? { value: result.data } : { fault: describeIssues(result.error) }
}
