import { z } from 'zod'
import type { Change, Entry, Position } from '../../../model/change.ts'
import type { Reader } from '../agent.ts'
import { SLOTS } from './entries.ts'
import { RawRecord } from './records.ts'
import * as v1 from './v1/read.ts'
import * as v2 from './v2/read.ts'

const State = z.object({
  /** How many times the head was moved, which keys the next move. */
  moves: z.number(),
  /** The entry that marks where the head stood before the current undo. */
  undoneFrom: z.string().optional(),
  ...v1.State.shape,
  ...v2.State.shape,
})
type State = z.infer<typeof State>

export function reader(saved?: unknown): Reader {
  const state: State = State.safeParse(saved).data ?? { moves: 0, repliedAt: 0 }
  return { read: (record) => read(record, state), state: () => ({ ...state }) }
}

function read(raw: unknown, state: State): Change[] {
  const record = RawRecord.safeParse(raw).data
  switch (record?.type) {
    case 'session':
      return v1.readSession(record.info, record.callId, state)
    case 'message':
      return v1.readMessage(record, state)
    case 'session_v2':
      return v2.readSession(record.info, record.callId)
    case 'session_message':
      return v2.readMessage(record, state)
    case 'undo': {
      const { messageID, partID } = record.revert
      const mark = move(state)
      state.undoneFrom = mark.key
      return [mark, ...(partID ? moveAfter(messageID, state) : [move(state, { at: 'after', key: messageID })])]
    }
    case 'redo':
      return state.undoneFrom ? [move(state, { at: 'after', key: state.undoneFrom })] : []
    case 'removal':
      return record.after ? moveAfter(record.after, state) : [move(state, { at: 'start' })]
    case undefined:
      return [{ type: 'unknown', kind: 'record' }]
  }
}

function move(state: State, from?: Position): Entry {
  return { type: 'entry', key: `move:${++state.moves}`, ...(from && { from }) }
}

/** Ends up after the last slot that the message filled, since an unknown key leaves the head alone. */
function moveAfter(id: string, state: State): Entry[] {
  return [id, ...SLOTS.map((slot) => `${id}:${slot}`)].map((key) => move(state, { at: 'after', key }))
}
