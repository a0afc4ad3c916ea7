import { uniqueBy } from '@handshake/core/unique'
import type { Cli } from '../cli.ts'
import { cleanLine } from '../terminal/clean.ts'
import { age } from '../terminal/words.ts'
import type { Candidate, Expectation } from './expectation.ts'
import { PATHS } from './scripts.ts'

const SESSIONS_OFFERED = 30
const DESCRIPTION_LENGTH = 100
const PATH_PLACEHOLDERS = ['path', 'dir', 'directory', 'file', 'project']
/** A value lands on the command line, so it holds nothing that any shell gives a meaning to. */
const PLAIN_WORD = /^[\w-][\w./-]*$/

/** The lines that a completion script reads: a value, a tab and its description. */
export async function answer(cli: Cli, { partial, lead, known, placeholder = '' }: Expectation): Promise<string[]> {
  if (PATH_PLACEHOLDERS.includes(placeholder)) return [PATHS]
  return [...known, ...(await savedValues(cli, placeholder, partial))]
    .filter(({ value }) => value.startsWith(partial) && PLAIN_WORD.test(value))
    .map(({ value, description = '' }) => `${lead}${value}\t${cleanLine(description).slice(0, DESCRIPTION_LENGTH)}`)
}

async function savedValues(cli: Cli, placeholder: string, partial: string): Promise<Candidate[]> {
  if (placeholder === 'session') return sessions(cli, partial)
  if (placeholder !== 'agent' && placeholder !== 'tool') return []
  const agents = await (await cli.connect()).get('agent-names', {})
  return agents.map(({ name, label }) => ({ value: name, description: label }))
}

/** Live lanes, then this project's latest sessions, then the others'. The start of an id is looked for among all. */
async function sessions({ connect, cwd }: Cli, partial: string): Promise<Candidate[]> {
  const client = await connect()
  const [work, here, everywhere] = await Promise.all([
    client.get('status', {}),
    client.get('sessions', { project: cwd, limit: SESSIONS_OFFERED }),
    client.get('sessions', { limit: /^[\da-f]+$/.test(partial) ? undefined : SESSIONS_OFFERED }),
  ])
  const matches = [...here, ...everywhere].filter(({ id }) => id.startsWith(partial))
  return [
    ...work.flatMap(({ lane, tool }) => (lane ? [{ value: lane, description: `lane · ${tool}` }] : [])),
    ...uniqueBy('id', matches)
      .slice(0, SESSIONS_OFFERED)
      .map(({ id, title, agent, updatedAt }) => ({
        value: id,
        description: `${title ?? '(untitled)'} · ${agent} · ${age(updatedAt)}`,
      })),
  ]
}
