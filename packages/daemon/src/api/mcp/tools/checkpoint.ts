import { codeOf } from '@handshake/core/errors'
import { z } from 'zod'
import { TopicNotes } from '../../../handoff/topics/notes.ts'
import type { ToolReply } from '../../../model/tool-reply.ts'
import type { SavedTopicView } from '../../operations/checkpoint.ts'
import type { Api } from '../../operations/index.ts'
import { tool } from '../tool.ts'

export const checkpointSession = tool({
  name: 'checkpoint_session',
  description:
    'Checkpoint this session and its files. With topic or objective, also save a handoff to resume from. Lists: one item a line.',
  input: z.object({
    session_id: z.string().optional().describe('Only if asked for'),
    agent: z.string().optional(),
    title: z.string().optional(),
    summary: z.string().optional(),
    decisions: z.union([z.string(), z.array(z.string())]).optional(),
    ...TopicNotes.shape,
  }),
  readOnly: false,
  async run(call, { session_id, agent, decisions = [], ...notes }, caller) {
    const session = session_id || (await caller.sessionId(agent || undefined))
    try {
      const made = await call('checkpoint', { ...notes, session, decisions: [decisions].flat() })
      return made.handoff ? handoffReply(made, made.handoff) : checkpointReply(made)
    } catch (error) {
      if (codeOf(error) !== 'SESSION_EMPTY') throw error
      return { text: 'This session has no work to hand off, so no handoff was saved.', data: { saved: false } }
    }
  },
})

type Made = Api['checkpoint']['output']

function checkpointReply({ id, sessionId, title, decisions, problem }: Made): ToolReply {
  const lines = [
    `Saved checkpoint ${id} of session ${sessionId}${title ? ` as ${JSON.stringify(title)}` : ''}; decisions noted: ${decisions.length}.`,
    ...(problem ? [`It holds no files: ${problem}`] : []),
    `To resume: restore_session with title "${sessionId}", or \`handshake restore ${sessionId} --agent AGENT\`.`,
  ]
  return { text: lines.join('\n'), data: { id, sessionId, title, decisions, problem } }
}

function handoffReply({ id, sessionId }: Made, { firstStep, ...saved }: SavedTopicView): ToolReply {
  const resume = `Say "pick up where I left off" or "/handoff resume" in any agent.${firstStep && ` Then: ${firstStep}`}`
  const lines = [
    `Saved the handoff "${saved.topic}", with checkpoint ${id} of session ${sessionId}.`,
    `Location: ${saved.location}`,
    `Objective: ${saved.objective}`,
    `Pending items: ${saved.pending}`,
    `To resume: ${resume}`,
    ...saved.problems,
  ]
  return { text: lines.join('\n'), data: { saved: true, ...saved, id, resume } }
}
