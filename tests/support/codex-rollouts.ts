// Small Codex rollouts for hazards that the recorded fixtures do not hold.
import { join } from 'node:path'
import { type Message, textOf } from '../../packages/daemon/src/model/message.ts'
import { codex } from '../../packages/daemon/src/system/agents/codex/index.ts'
import { toLines } from '../../packages/daemon/src/system/agents/records.ts'
import { memoryStore } from './saved.ts'
import { put, scratchFolder } from './scratch.ts'

export const threadId = (n: number) => `0199aaaa-0000-7000-8000-${String(n).padStart(12, '0')}`

export const record = (type: string, payload: object) => ({ timestamp: '2026-01-02T10:00:00Z', type, payload })

export const header = (id: string, fields = {}) => record('session_meta', { id, cwd: '/home/dev/app', ...fields })
export const item = (type: string, fields = {}) => record('response_item', { type, ...fields })
export const event = (type: string, fields = {}) => record('event_msg', { type, ...fields })
export const completed = (type: string, fields = {}) => event('item_completed', { item: { type, ...fields } })
export const user = (text: string, fields = {}) =>
  item('message', { role: 'user', content: [{ type: 'input_text', text }], ...fields })
export const reply = (text: string) => item('message', { role: 'assistant', content: [{ type: 'output_text', text }] })
export const call = (id: string, name: string, input: object, fields = {}) =>
  item('function_call', { call_id: id, name, arguments: JSON.stringify(input), ...fields })
export const output = (id: string, value: unknown) => item('function_call_output', { call_id: id, output: value })
export const numbered = (records: object[], from = 0) => records.map((each, n) => ({ ...each, ordinal: from + n }))

/** A header's reference to the first records of another file. */
export const basedOn = (id: string, records: object[]) => ({
  history_base: { thread_id: id, end_ordinal_exclusive: records.length, end_byte_offset: toLines(records).length },
})

export const said = (messages: readonly Message[]) => messages.map(textOf).filter(Boolean)

/** A scratch Codex home, and the real store to save it into. */
export function codexWorld() {
  const env = { HOME: scratchFolder() }
  const home = join(env.HOME, '.codex')
  const store = memoryStore()
  const pathOf = (ids: string, folder = 'sessions/2026/01/02') =>
    join(home, folder, `rollout-2026-01-02T10-00-00-${ids}.jsonl`)
  return {
    env,
    home,
    store,
    pathOf,
    plant: (ids: string, records: object[], folder?: string) => put(pathOf(ids, folder), toLines(records)),
    save: (id: string) => store.save(codex, codex.transcripts.find(env, id)),
  }
}

/** A valid zstd frame, since Node 20 cannot compress. Buffers go into stored blocks, and a number is so many x's. */
export function zstd(...pieces: (Buffer | number)[]) {
  const BLOCK = 100_000
  const frame: Buffer[] = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38])]
  function block(size: number, flags: number, content: Buffer) {
    const blockHeader = Buffer.alloc(3)
    blockHeader.writeUIntLE(size * 8 + flags, 0, 3)
    frame.push(blockHeader, content)
  }
  for (const piece of pieces) {
    const length = typeof piece === 'number' ? piece : piece.length
    for (let start = 0; start < length; start += BLOCK) {
      const size = Math.min(BLOCK, length - start)
      if (typeof piece === 'number') block(size, 2, Buffer.from('x'))
      else block(size, 0, piece.subarray(start, start + size))
    }
  }
  block(0, 1, Buffer.alloc(0))
  return Buffer.concat(frame)
}
