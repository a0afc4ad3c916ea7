import { json } from 'node:stream/consumers'
import { z } from 'zod'
import type { App } from '../app.ts'
import { applyContexts, contextsSince } from '../context/exchange.ts'
import { findProject, originOf } from '../elsewhere/origin.ts'
import { Origin } from '../model/identity.ts'
import { redact } from '../redact/redact.ts'

export const CONTEXTS_FILE = 'contexts'

const Contexts = z.object({
  version: z.literal(1),
  projects: z.array(z.object({ path: z.string(), origin: Origin.nullish() })),
  records: z.array(z.unknown()),
})

/** The project contexts saved since a mark, with what another machine needs to find their projects. */
export async function packContexts(
  app: App,
  since: number | undefined,
): Promise<{ bytes: Buffer; count: number; mark: number }> {
  const all = contextsSince(app.db, since)
  const allowed = all.records.filter(({ project }) => !app.exclusion.covers(project))
  const records = app.config().remote.redact ? redact(allowed).value : allowed
  const projects = []
  for (const path of new Set(records.map(({ project }) => project))) {
    if (path.startsWith('/')) projects.push({ path, origin: await originOf(app, path) })
  }
  return {
    bytes: Buffer.from(JSON.stringify({ version: 1, projects, records })),
    count: records.length,
    mark: all.mark,
  }
}

export async function unpackContexts(app: App, bytes: AsyncIterable<Buffer>): Promise<number> {
  const { projects, records } = Contexts.parse(await json(bytes))
  const places = new Map<string, string | undefined>()
  for (const { path, origin } of projects) if (origin) places.set(path, await findProject(app, origin))
  applyContexts(app.db, records, (project) => places.get(project) ?? project)
  return records.length
}
