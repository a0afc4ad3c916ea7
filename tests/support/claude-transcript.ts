import { appendFileSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { uuid } from './ids.ts'

export type ClaudeTranscript = ReturnType<typeof claudeTranscript>

let latest = { session: '', time: 0 }

/** The present, once it is later than another session's last record: sessions that tie on their time have no order. */
function nowFor(session: string) {
  let time = Date.now()
  while (time === latest.time && session !== latest.session) time = Date.now()
  latest = { session, time }
  return time
}

/** Writes a Claude Code transcript a record at a time. Each record follows the last, unless it names a `parentUuid`. */
export function claudeTranscript(
  home: string,
  cwd: string,
  { id = uuid(), at = () => nowFor(id), model = 'claude-test' } = {},
) {
  const path = join(home, '.claude', 'projects', cwd.replace(/[^A-Za-z0-9]/g, '-'), `${id}.jsonl`)
  mkdirSync(dirname(path), { recursive: true })
  let last: string | null = null

  const raw = (text: string | Buffer) => appendFileSync(path, text)
  const line = (record: object) => raw(`${JSON.stringify(record)}\n`)

  function chain(record: object, extra: object = {}) {
    const timestamp = new Date(at()).toISOString()
    const whole = {
      parentUuid: last,
      uuid: uuid(),
      sessionId: id,
      cwd,
      gitBranch: 'main',
      timestamp,
      ...record,
      ...extra,
    }
    line(whole)
    last = whole.uuid
    return whole.uuid
  }

  const assistant = (content: object[], stop_reason: string, extra?: object, messageId = `msg_${uuid()}`) =>
    chain({ type: 'assistant', message: { id: messageId, role: 'assistant', model, stop_reason, content } }, extra)

  const transcript = {
    id,
    path,
    raw,
    line,
    chain,
    prompt: (content: string | object[], extra?: object) =>
      chain({ type: 'user', message: { role: 'user', content } }, extra),
    reply: (text: string, extra?: object) => assistant([{ type: 'text', text }], 'end_turn', extra),
    call: (callId: string, name: string, input: unknown, messageId?: string) =>
      assistant([{ type: 'tool_use', id: callId, name, input }], 'tool_use', {}, messageId),
    result: (callId: string, content: string | object[], { isError = false, ...extra }: Record<string, unknown> = {}) =>
      transcript.prompt([{ type: 'tool_result', tool_use_id: callId, content, is_error: isError }], extra),
    /** A call with its result. */
    tool(name: string, input: unknown, output: string, isError = false) {
      const callId = `toolu_${uuid()}`
      transcript.call(callId, name, input)
      return transcript.result(callId, output, { isError })
    },
    turn(prompt: string, reply: string) {
      transcript.prompt(prompt)
      return transcript.reply(reply)
    },
    compact(summary: string) {
      chain({ type: 'system', subtype: 'compact_boundary', parentUuid: null, logicalParentUuid: last })
      return transcript.prompt(summary, { isCompactSummary: true })
    },
    limit: (resetsAt?: number) =>
      chain({
        type: 'assistant',
        isApiErrorMessage: true,
        error: 'rate_limit',
        quotaLimits: { status: 'rejected', resetsAt: resetsAt && Math.floor(resetsAt / 1000) },
        message: {
          role: 'assistant',
          model: '<synthetic>',
          content: [{ type: 'text', text: "You've hit your limit" }],
        },
      }),
    /** The payload of one of its hooks. */
    hook: (hook_event_name: string, extra?: object) =>
      JSON.stringify({ session_id: id, transcript_path: path, cwd, hook_event_name, ...extra }),
  }
  return transcript
}

/** Everything said or output in some messages, for short assertions. */
export function wordsOf(messages: { parts: { text?: string; output?: string }[] }[]): string[] {
  return messages.flatMap(({ parts }) => parts.flatMap((part) => part.text ?? part.output ?? []))
}
