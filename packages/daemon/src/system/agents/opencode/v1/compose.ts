import { randomInt } from 'node:crypto'
import type { AnsweredCall, Prompt, Reply } from '../../../../model/history.ts'
import type { Image } from '../../../../model/message.ts'
import type { Draft } from '../../agent.ts'
import { CARRIED } from '../entries.ts'
import type { Flavour } from '../flavour.ts'
import type { Json } from '../json.ts'
import type { SessionFile } from '../session-file.ts'
import { nativeCall } from './native-call.ts'
import type { Preferences } from './preferences.ts'
import type { Whole } from './rows.ts'

const ALPHABET = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz'
export const NO_TOKENS = { input: 0, output: 0, reasoning: 0, cache: { read: 0, write: 0 } }

/** OpenCode's own kind of id: 48 bits of time and counter, inverted for sessions, then 14 random characters. */
export function nativeId(prefix: 'ses' | 'msg' | 'prt', time: number, counter: number): string {
  const order = BigInt(time) * 4096n + BigInt(counter)
  const hex = BigInt.asUintN(48, prefix === 'ses' ? ~order : order).toString(16)
  const random = Array.from({ length: 14 }, () => ALPHABET[randomInt(ALPHABET.length)]).join('')
  return `${prefix}_${hex.padStart(12, '0')}${random}`
}

/** Messages are a millisecond apart and end before `now`: OpenCode does not answer a prompt that predates them. */
export function compose(
  { version }: Flavour,
  { title, history }: Draft,
  { model, agent }: Preferences,
  cwd: string,
  now: number,
): SessionFile<Whole> {
  const start = now - history.length - 1
  const sessionID = nativeId('ses', start, 1)
  let parentID: string | undefined

  const messages = history.map((step, index): Whole => {
    const time = start + index + 1
    const messageID = nativeId('msg', time, 1)
    let counter = 1
    const identify = (part: Json): Json => ({ id: nativeId('prt', time, ++counter), sessionID, messageID, ...part })
    const common = { id: messageID, sessionID, role: step.role, agent }
    if (step.role === 'user') {
      parentID = messageID
      return { info: { ...common, time: { created: time }, model }, parts: promptParts(step).map(identify) }
    }
    const info = {
      ...common,
      parentID,
      time: { created: time, completed: time },
      providerID: CARRIED,
      modelID: CARRIED,
      mode: agent,
      path: { cwd, root: cwd },
      cost: 0,
      tokens: NO_TOKENS,
      finish: step.calls.length > 0 ? 'tool-calls' : 'stop',
    }
    return { info, parts: replyParts(step, cwd, time, identify).map(identify) }
  })

  const time = { created: start, updated: now - 1 }
  return { info: { id: sessionID, slug: sessionID.slice(-14).toLowerCase(), title, version, time }, messages }
}

function promptParts({ parts }: Prompt): Json[] {
  return parts.map((part) => (part.type === 'text' ? { type: 'text', text: part.text } : filePart(part)))
}

function replyParts({ text, calls }: Reply, cwd: string, time: number, identify: (part: Json) => Json): Json[] {
  const span = { start: time, end: time }
  const toolPart = (call: AnsweredCall): Json => {
    const { tool, input, title, metadata } = nativeCall(call, cwd)
    const attachments = call.images.map((image) => identify(filePart(image)))
    // To OpenCode a command that fails is a call that completed, with its exit status in the metadata.
    const outcome =
      call.isError && call.action?.kind !== 'shell'
        ? { status: 'error', error: call.output }
        : { status: 'completed', output: call.output, title, ...(attachments.length > 0 && { attachments }) }
    return { type: 'tool', tool, callID: call.id, state: { ...outcome, input, metadata, time: span } }
  }
  return [...(text ? [{ type: 'text', text, time: span }] : []), ...calls.map(toolPart)]
}

function filePart({ mediaType, data }: Image): Json {
  const filename = mediaType.replace('/', '.')
  return { type: 'file', mime: mediaType, filename, url: `data:${mediaType};base64,${data}` }
}
