import { addRecord, hasRoom, type Pass } from '../pass.ts'
import type { RawRecord, Revert } from './records.ts'

/** How many of the last messages are compared on every pull. Prompts can queue up behind a reply that is still open. */
export const TAIL = 6

export const add: (pass: Pass, record: RawRecord) => void = addRecord

/** Takes back the undo that was saved, unless the session still has it. It comes before the pass's messages. */
export function addRedo(pass: Pass<{ undo?: string }>, revert: Revert | undefined): void {
  const { cursor } = pass
  if (!cursor.undo || (revert && cursor.undo === undoKey(revert))) return
  add(pass, { type: 'redo' })
  cursor.undo = undefined
}

/** It comes after the last of the messages, since it points at one. */
export function addUndo(pass: Pass<{ undo?: string }>, revert: Revert | undefined): void {
  if (!revert || pass.cursor.undo || !hasRoom(pass)) return
  add(pass, { type: 'undo', revert })
  pass.cursor.undo = undoKey(revert)
}

export function addRemoval(pass: Pass<{ undo?: string }>, after: string | undefined): void {
  add(pass, { type: 'removal', after })
  pass.cursor.undo = undefined
}

function undoKey({ messageID, partID }: Revert): string {
  return `${messageID}:${partID ?? ''}`
}
