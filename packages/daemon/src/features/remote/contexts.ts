// The file in which Handshake sent project contexts before format 2.
import { json } from 'node:stream/consumers'
import { z } from 'zod'
import type { NoteRecord } from '../../model/export/notes.ts'
import { Origin } from '../../model/identity.ts'

export const CONTEXTS_FILE = 'contexts'

const Contexts = z.object({
  version: z.literal(1),
  projects: z.array(z.object({ path: z.string(), origin: Origin.nullable().default(null) })),
  records: z.array(z.looseObject({ project: z.string() })),
})

export async function readContexts(bytes: AsyncIterable<Buffer>): Promise<NoteRecord[]> {
  const { projects, records } = Contexts.parse(await json(bytes))
  return [
    ...projects.map((project): NoteRecord => ({ type: 'project', machine: 'elsewhere', ...project })),
    ...records.map((record): NoteRecord => ({ type: 'context', record })),
  ]
}
