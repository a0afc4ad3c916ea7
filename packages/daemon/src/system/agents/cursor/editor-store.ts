// The editor's database holds all of its state, sign-in included. Only one conversation's own keys are read.
import type Database from 'better-sqlite3'
import { z } from 'zod'
import { jsonIn } from '../../../model/json.ts'
import { lenient, optionalText } from '../lenient.ts'
import { resultFrom, type Stored } from './results.ts'

const Header = z.object({
  name: optionalText,
  workspaceIdentifier: lenient(z.object({ uri: z.object({ fsPath: z.string() }) })),
})
const Composer = Header.extend({
  modelConfig: lenient(z.object({ modelName: z.string() })),
  fullConversationHeadersOnly: z.array(z.object({ bubbleId: z.string() })).catch([]),
})
const Tool = z.object({ name: z.string(), params: optionalText, status: optionalText, result: optionalText })
const Bubble = z.object({ type: z.number(), text: optionalText, toolFormerData: lenient(Tool) })
const USER = 1

export function readComposer(db: Database.Database, id: string, hasHeaders: boolean): Stored {
  const cell = db.prepare('SELECT value FROM cursorDiskKV WHERE key = ?').pluck()
  const headers = hasHeaders ? db.prepare('SELECT value FROM composerHeaders WHERE composerId = ?').pluck() : undefined
  const header = parsed(Header, headers?.get(id))
  const composer = parsed(Composer, cell.get(`composerData:${id}`))

  const calls: Stored['calls'] = []
  let prompt = ''
  for (const { bubbleId } of composer?.fullConversationHeadersOnly ?? []) {
    const { type, text = '', toolFormerData: tool } = parsed(Bubble, cell.get(`bubbleId:${id}:${bubbleId}`)) ?? {}
    if (type === USER) prompt = text.trim()
    if (!tool) continue
    const { name, params = '', status, result } = tool
    const isOver = result !== undefined && (status === 'completed' || status === 'error')
    const outcome = isOver ? resultFrom(jsonIn(result) ?? result, status === 'error') : undefined
    calls.push({ prompt, name, input: jsonIn(params), result: outcome })
  }
  return {
    cwd: (header?.workspaceIdentifier ?? composer?.workspaceIdentifier)?.uri.fsPath,
    title: header?.name ?? composer?.name,
    model: composer?.modelConfig?.modelName,
    calls,
  }
}

function parsed<T>(shape: z.ZodType<T>, cell: unknown): T | undefined {
  return shape.safeParse(jsonIn(String(cell))).data
}
