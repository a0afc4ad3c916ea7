import { z } from 'zod'
import type { App } from '../app.ts'
import { renderBrief } from '../handoff/brief.ts'
import { gather, redactedHandoff } from '../handoff/gather.ts'
import type { Handoff } from '../handoff/handoff.ts'
import { saveBrief, savedBriefs } from '../handoff/saved-briefs.ts'
import { resolveSession } from '../sessions/resolve.ts'
import { Flag, operation, Reference } from './operation.ts'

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
  summary: 'List saved handoffs, newest first',
  input: z.object({}),
  run: ({ home }) => savedBriefs(home),
})
