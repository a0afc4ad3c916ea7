import { z } from 'zod'
import { projectOf } from '../git/project.ts'
import { searchMessages } from '../search/search.ts'
import { resolveSession } from '../sessions/resolve.ts'
import { AbsolutePath, Count, Flag, operation } from './operation.ts'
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
    all: Flag.optional().describe('Include rewound turns.'),
    limit: Count.min(1).default(20),
    offset: Count.optional(),
  }),
  async run(app, { query, agent, project, session, ...page }) {
    await app.capture.warmedUp
    const lineage = session === undefined ? undefined : [await resolveSession(app, { session })]
    return searchMessages(app.db, query, {
      ...page,
      agent: agentFilter(app.db, agent),
      project: project && projectOf(project),
      sessions: lineage?.map(({ id }) => id),
    })
  },
})
