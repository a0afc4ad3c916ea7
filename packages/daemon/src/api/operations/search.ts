import { z } from 'zod'
import { readAllEdits, type TopicNeeds } from '../../handoff/topics/read-edits.ts'
import type { Capture } from '../../history/capture/capture.ts'
import type { FinderNeeds } from '../../history/imported-projects/origin.ts'
import { parseQuery } from '../../history/search/query.ts'
import { type Hit, type SearchOptions, searchHistory } from '../../history/search/search.ts'
import { conversationOf, lineageOf } from '../../history/sessions/lineage.ts'
import { projectFilter } from '../../history/sessions/project-filter.ts'
import { type LookupNeeds, resolveSession } from '../../history/sessions/resolve.ts'
import { knownSecrets } from '../../system/redact/known-secrets.ts'
import { redact } from '../../system/redact/redact.ts'
import type { Database } from '../../system/store/database.ts'
import { searchBacklog } from '../../system/store/search-index.ts'
import { stemOf } from '../../system/store/stems.ts'
import { Count, Flag, operation, Project, Reference } from './operation.ts'
import { agentFilter } from './sessions.ts'

export const search = operation({
  method: 'GET',
  summary: 'Search what was said, commands, paths, errors, titles and notes, best match first',
  input: z.object({
    query: z.string().describe('Words, or their beginnings. Quotes make an exact phrase.'),
    agent: z.string().optional(),
    project: Project.optional(),
    since: z.iso.datetime({ offset: true }).optional().describe('Only what was said or noted from then on.'),
    session: z
      .string()
      .min(1)
      .optional()
      .describe('Only this session, those it was restored from, and their subagents.'),
    latest: Flag.optional().describe("Without `session`: only the latest session of `cwd`'s project."),
    cwd: Reference.shape.cwd,
    all: Flag.optional().describe('Include rewound turns.'),
    redact: Flag.default(true).describe('Replace secrets with placeholders.'),
    perThread: Count.min(1).optional().describe('At most this many hits of each thread.'),
    limit: Count.min(1).default(20),
    offset: Count.optional(),
  }),
  async run(needs: LookupNeeds & FinderNeeds & TopicNeeds & { capture: Capture; reindexed?: Promise<void> }, input) {
    const { query, agent, project, since, session, latest, cwd, redact: redacting, ...page } = input
    await needs.capture.current()
    const { db } = needs
    readAllEdits(needs)
    const within = session || latest ? await resolveSession(needs, { session, cwd }) : undefined
    // Learning a conversation's secrets means reading it, which is affordable for one but not for every result's.
    const known = redacting && within ? knownSecrets(conversationOf(db, within)) : undefined
    const options: SearchOptions = {
      ...page,
      redact: redacting ? (text) => redact(text, known).value : undefined,
      agent: agentFilter(db, agent),
      project: await projectFilter(needs, project),
      since: since ? Date.parse(since) : undefined,
      sessions: within && lineageOf(db, within).map(({ id }) => id),
    }
    const find = (): Hit[] => db.reading(() => searchHistory(db, query, options))
    const hits = find()
    if (hits[0]?.partial === false || !needs.reindexed || searchBacklog(db).length === 0) return hits
    // The words may be parts of identifiers, which an index from an older version is still being given.
    await needs.reindexed
    return find()
  },
})

export const searchTerms = operation({
  method: 'GET',
  summary: 'Give the terms of a query, each with the spellings and forms that it matches',
  input: z.object({ query: z.string() }),
  run: ({ db }: { db: Database }, { query }) => parseQuery(query, (word) => stemOf(db, word)),
})
