import { z } from 'zod'
import type { App } from '../app.ts'
import { renderBrief } from '../handoff/brief.ts'
import { gather, redactedHandoff } from '../handoff/gather.ts'
import type { Handoff } from '../handoff/handoff.ts'
import { saveBrief, savedBriefs } from '../handoff/saved-briefs.ts'
import { resolveSession } from '../sessions/resolve.ts'
import { archiveTopic, everyTopic, projectNamed, viewTopic } from '../topics/topics.ts'
import { AbsolutePath, Flag, operation, Reference } from './operation.ts'

const Request = Reference.extend({ redact: Flag.default(true) })

async function describe(
  app: App,
  { redact, ...reference }: z.output<typeof Request>,
): Promise<{ handoff: Handoff; brief: string }> {
  const gathered = await gather(app, await resolveSession(app, reference))
  const handoff = redact ? redactedHandoff(gathered).value : gathered.handoff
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
  async run(app, request) {
    const { handoff, brief } = await describe(app, request)
    return { handoff, brief, path: saveBrief(app.home, handoff.sessionId, brief) }
  },
})

export const handoffs = operation({
  method: 'GET',
  summary: 'List saved briefs and topic handoffs, newest first',
  input: z.object({}),
  run: (app) =>
    [
      ...savedBriefs(app.home).map((brief) => ({ kind: 'brief' as const, ...brief })),
      ...everyTopic(app).map((topic) => ({ kind: 'topic' as const, title: topic.name, ...viewTopic(topic) })),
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
  run: (app, { topic, project, cwd }) => archiveTopic(app, topic, projectNamed(app, project, cwd)),
})
