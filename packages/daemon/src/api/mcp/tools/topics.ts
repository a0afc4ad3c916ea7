import { z } from 'zod'
import { type Tool, tool } from '../tool.ts'

const project = z.string().optional().describe('Default: current')

const resumeHandoff = tool({
  name: 'resume_handoff',
  description:
    'For "pick up where I left off", "check handoffs" or "what was I working on": gets the active handoff, checked against git. Confirm with the user before going on.',
  input: z.object({ topic: z.string().optional(), project }),
  readOnly: true,
  run: (call, input, { cwd, nativeId }) => call('resume-handoff', { ...input, cwd, caller: nativeId() }),
})

const archiveHandoff = tool({
  name: 'archive_handoff',
  description: 'Archive a finished handoff, once the user agrees.',
  input: z.object({ topic: z.string().trim().min(1), project }),
  readOnly: false,
  async run(call, input, { cwd }) {
    const archived = await call('archive-handoff', { ...input, cwd })
    return {
      text: [`Archived the handoff "${archived.topic}".`, ...archived.problems].join('\n'),
      data: { ...archived },
    }
  },
})

export const topicTools: readonly Tool[] = [resumeHandoff, archiveHandoff]
