import { codeOf } from '@handshake/core/errors'
import { z } from 'zod'
import { LedgerInput, LevelInput, SaveInput, ScopeInput } from '../../../handoff/context/input.ts'
import { nameOf } from '../../../handoff/context/render.ts'
import { paragraphs } from '../../../model/markdown.ts'
import type { ToolReply } from '../../../model/tool-reply.ts'
import type { Call } from '../../operations/call.ts'
import type { Api } from '../../operations/index.ts'
import { type Caller, type Tool, tool } from '../tool.ts'

const saveHandoff = tool({
  name: 'session_save_handoff',
  description:
    "Save the project's shared context. Omitted fields stay, empty ones clear. Pass the loaded version as expected_version to merge others' saves.",
  input: SaveInput,
  readOnly: false,
  async run(call, input, caller) {
    const { context, merge, text } = await call('save-context', { ...input, ...(await senderOf(caller)) })
    const merged = merge !== null
    return { text, data: { ...context, merged, merge }, record: merged }
  },
})

const load = tool({
  name: 'session_load_context',
  description: "Load the project's shared context, version and ledger entries (quick 0, standard 5, deep 50).",
  input: ScopeInput.extend({
    level: LevelInput,
    offset: z.int().min(0).optional(),
  }),
  readOnly: true,
  run: (call, input, { cwd }) => contextReply(call, { ...input, cwd }),
})

const saveLedger = tool({
  name: 'session_save_ledger',
  description: "Log this conversation's work in the project's ledger.",
  input: LedgerInput,
  readOnly: false,
  async run(call, input, caller) {
    const added = await call('append-ledger', { ...input, ...(await senderOf(caller)) })
    return { text: `Added entry ${added.ledger_total} to the ledger of ${nameOf(added)}.`, data: added }
  },
})

export const contextTools: Tool[] = [saveHandoff, load, saveLedger]

/** A save is never refused because its session cannot be told. */
async function senderOf({ agent, cwd, sessionId }: Caller): Promise<{ cwd?: string; writer?: string }> {
  try {
    return { cwd, writer: agent || cwd ? await sessionId() : undefined }
  } catch (error) {
    if (codeOf(error) === 'SESSION_NOT_FOUND' || codeOf(error) === 'SESSION_AMBIGUOUS') return { cwd }
    throw error
  }
}

export async function contextReply(call: Call, request: Api['context']['input']): Promise<ToolReply> {
  const { context, text } = await call('context', request)
  const more = context.next_offset !== null && `Older entries: session_load_context with offset ${context.next_offset}.`
  return { text: paragraphs(text, more), data: context, record: true }
}
