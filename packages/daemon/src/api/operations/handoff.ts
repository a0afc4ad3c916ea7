import type { Home } from '@handshake/core/home'
import { z } from 'zod'
import { renderBrief } from '../../handoff/brief.ts'
import { currentHandoff, type HandoffNeeds, redactedHandoff } from '../../handoff/gather.ts'
import type { Handoff } from '../../handoff/handoff.ts'
import { type ResumeNeeds, resume } from '../../handoff/resume-topic.ts'
import { saveBrief, savedBriefs } from '../../handoff/saved-briefs.ts'
import type { TopicNeeds } from '../../handoff/topics/read-edits.ts'
import { archiveTopic, everyTopic, projectNamed, viewTopic } from '../../handoff/topics/topics.ts'
import { type LookupNeeds, resolveSession } from '../../history/sessions/resolve.ts'
import { AbsolutePath, Flag, operation, Reference } from './operation.ts'

const Request = Reference.extend({ redact: Flag.default(true) })

async function describe(
  needs: LookupNeeds & HandoffNeeds,
  { redact, ...reference }: z.output<typeof Request>,
): Promise<{ handoff: Handoff; brief: string }> {
  const gathered = await currentHandoff(needs, await resolveSession(needs, reference))
  const handoff = redact ? redactedHandoff(gathered) : gathered.handoff
  return { handoff, brief: renderBrief(handoff) }
}

export const handoff = operation({
  method: 'GET',
  summary: "Give the state of a session's work, as a value and as a brief",
  input: Request,
  run: describe,
})

export const saveHandoff = operation({
  method: 'POST',
  summary: "Write a session's brief into the home",
  input: Request,
  async run(needs: LookupNeeds & HandoffNeeds & { home: Home }, request) {
    const { handoff, brief } = await describe(needs, request)
    return { handoff, brief, path: saveBrief(needs.home, handoff.sessionId, brief) }
  },
})

export const handoffs = operation({
  method: 'GET',
  summary: 'List saved briefs and topic handoffs, newest first',
  input: z.object({}),
  run: (needs: TopicNeeds & { home: Home }) =>
    [
      ...savedBriefs(needs.home).map((brief) => ({ kind: 'brief' as const, ...brief })),
      ...everyTopic(needs).map((topic) => ({ kind: 'topic' as const, title: topic.name, ...viewTopic(topic) })),
    ].sort((a, b) => b.savedAt.localeCompare(a.savedAt)),
})

export const archiveHandoff = operation({
  method: 'POST',
  summary: 'Archive a topic handoff',
  input: z.object({
    topic: z.string().trim().min(1),
    project: z.string().optional().describe('A path or a name. Default: the project of `cwd`.'),
    cwd: AbsolutePath.optional(),
  }),
  run: (needs: TopicNeeds, { topic, project, cwd }) => archiveTopic(needs, topic, projectNamed(needs, project, cwd)),
})

export const resumeHandoff = operation({
  method: 'GET',
  summary: 'Find the topic handoff or session to pick up, and check it against the files',
  input: z.object({
    topic: z.string().trim().optional(),
    project: z.string().optional().describe('A path or a name. Default: the project of `cwd`.'),
    cwd: AbsolutePath.optional(),
    caller: z.string().optional().describe('The native id of the session that asks, which is never the answer.'),
  }),
  run: (needs: ResumeNeeds, { topic, project, cwd, caller }) =>
    resume(needs, {
      topic,
      project: projectNamed(needs, project, cwd),
      isCaller: ({ nativeId }) => nativeId === caller,
    }),
})
