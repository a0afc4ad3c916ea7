// What Cursor tells its model about the user is not saved, not even raw.
import { isObject } from '@handshake/core/files'
import { isShallow, jsonIn } from '../../../model/json.ts'
import { Line, typedIn } from './lines.ts'

const TAG = '<user_info>'
const QUERY = '<user_query>'
const USER_INFO = /<user_info>.*?(?:<\/user_info>|$)/gs

/** A transcript's line without it, or nothing where the line held no more. The user's own words stay as they are. */
export function withoutUserInfo(line: string): string[] {
  if (!line.includes(TAG)) return [line]
  const record = jsonIn(line)
  if (!isObject(record) || !isShallow(record)) return [line.slice(0, line.indexOf(TAG))]
  const { role, message } = Line.safeParse(record).data ?? {}
  if (role !== 'user' || !message) return [line]
  if (!typedIn(message.content)) return []
  const content = message.content.map((block) => ({ ...block, text: block.text && beforeQueryCleared(block.text) }))
  return [JSON.stringify({ ...record, message: { content } })]
}

function beforeQueryCleared(text: string): string {
  const query = text.includes(QUERY) ? text.indexOf(QUERY) : text.length
  return text.slice(0, query).replace(USER_INFO, '') + text.slice(query)
}
