import { json } from 'node:stream/consumers'
import { z } from 'zod'
import { applyContexts, contextsSince } from '../../handoff/context/exchange.ts'
import { type FinderNeeds, findProject, originOf } from '../../history/imported-projects/origin.ts'
import type { Config } from '../../model/config/config.ts'
import { Origin } from '../../model/identity.ts'
import type { Exclusion } from '../../system/exclusion.ts'
import { redact } from '../../system/redact/redact.ts'

export const CONTEXTS_FILE = 'contexts'

const Contexts = z.object({
  version: z.literal(1),
  projects: z.array(z.object({ path: z.string(), origin: Origin.nullish() })),
  records: z.array(z.unknown()),
})

/** The project contexts saved since a mark, with what another machine needs to find their projects. */
export async function packContexts(
  needs: FinderNeeds & { config(): Config; exclusion: Exclusion },
  since: number | undefined,
): Promise<{ bytes: Buffer; count: number; mark: number }> {
  const all = contextsSince(needs.db, since)
  const allowed = all.records.filter(({ project }) => !needs.exclusion.covers(project))
  const records = needs.config().remote.redact ? redact(allowed).value : allowed
  const projects = []
  for (const path of new Set(records.map(({ project }) => project))) {
    if (path.startsWith('/')) projects.push({ path, origin: await originOf(needs, path) })
  }
  const bytes = Buffer.from(JSON.stringify({ version: 1, projects, records }))
  return { bytes, count: records.length, mark: all.mark }
}

export async function unpackContexts(needs: FinderNeeds, bytes: AsyncIterable<Buffer>): Promise<number> {
  const { projects, records } = Contexts.parse(await json(bytes))
  const places = new Map<string, string | undefined>()
  for (const { path, origin } of projects) if (origin) places.set(path, await findProject(needs, origin))
  applyContexts(needs.db, records, (project) => places.get(project) ?? project)
  return records.length
}
