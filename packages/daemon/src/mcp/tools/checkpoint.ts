import { z } from 'zod'
import { markCheckpoint } from '../../checkpoints/mark.ts'
import { resolveSession } from '../../sessions/resolve.ts'
import { TopicNotes, wantsTopic } from '../../topics/notes.ts'
import { saveTopic } from '../../topics/save.ts'
import { callingSession } from '../calling-session.ts'
import { tool } from '../tool.ts'

export const checkpointSession = tool({
  name: 'checkpoint_session',
  description:
    'Mark this moment of your session, with its files. Add topic or objective to also save a handoff that another session can resume. Lists are one item a line.',
  input: z.object({
    session_id: z.string().optional().describe('Leave out unless asked for it.'),
    agent: z.string().optional(),
    title: z.string().optional(),
    summary: z.string().optional(),
    decisions: z.union([z.string(), z.array(z.string())]).optional(),
    ...TopicNotes.shape,
  }),
  readOnly: false,
  async run(app, { session_id, agent, decisions = [], ...rest }, caller) {
    const session = session_id
      ? await resolveSession(app, { session: session_id })
      : await callingSession(app, caller, agent || undefined)
    const notes = { ...rest, decisions: [decisions].flat() }
    if (wantsTopic(notes)) return saveTopic(app, session, notes)

    const { id, title, decisions: saved, problem } = await markCheckpoint(app, session, notes)
    const lines = [
      `Saved checkpoint ${id} of session ${session.id}${title ? ` as ${JSON.stringify(title)}` : ''}; decisions noted: ${saved?.length ?? 0}.`,
      ...(problem ? [`It holds no files: ${problem}`] : []),
      `To resume: restore_session with title "${session.id}", or \`handshake restore ${session.id} --agent AGENT\`.`,
    ]
    return { text: lines.join('\n'), data: { id, sessionId: session.id, title, decisions: saved ?? [], problem } }
  },
})
