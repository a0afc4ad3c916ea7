import { z } from 'zod'
import type { Capture } from '../../history/capture/capture.ts'
import { searchMessages } from '../../history/search/search.ts'
import { conversationOf, lineageOf } from '../../history/sessions/lineage.ts'
import { type LookupNeeds, resolveSession } from '../../history/sessions/resolve.ts'
import { projectOf } from '../../system/git/project.ts'
import { knownSecrets } from '../../system/redact/known-secrets.ts'
import { redact } from '../../system/redact/redact.ts'
import { AbsolutePath, Count, Flag, operation, Reference } from './operation.ts'
import { agentFilter } from './sessions.ts'

export const search = operation({
  method: 'GET',
  summary: 'Search what was said, commands, paths and errors, best match first',
  input: z.object({
    query: z.string().describe('Words that a message must all hold. Quotes make a phrase.'),
    agent: z.string().optional(),
    project: AbsolutePath.optional().describe('Any directory of the project.'),
    session: z
      .string()
      .min(1)
      .optional()
      .describe('Only this session, those it was restored from, and their subagents.'),
    latest: Flag.optional().describe("Without `session`: only the latest session of `cwd`'s project."),
    cwd: Reference.shape.cwd,
    all: Flag.optional().describe('Include rewound turns.'),
    redact: Flag.default(true).describe('Replace secrets with placeholders.'),
    limit: Count.min(1).default(20),
    offset: Count.optional(),
  }),
  async run(needs: LookupNeeds & { capture: Capture }, input) {
    const { query, agent, project, session, latest, cwd, redact: redacting, ...page } = input
    await needs.capture.current()
    const { db } = needs
    const within = session || latest ? await resolveSession(needs, { session, cwd }) : undefined
    // Learning a conversation's secrets means reading it, which is affordable for one but not for every result's.
    const known = redacting && within ? knownSecrets(conversationOf(db, within)) : undefined
    return searchMessages(db, query, {
      ...page,
      redact: redacting ? (text) => redact(text, known).value : undefined,
      agent: agentFilter(db, agent),
      project: project && projectOf(project),
      sessions: within && lineageOf(db, within).map(({ id }) => id),
    })
  },
})
