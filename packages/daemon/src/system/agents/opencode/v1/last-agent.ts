import type { Environment } from '@handshake/core/environment'
import { withDatabase } from '../database.ts'
import type { Flavour } from '../flavour.ts'
import { databases } from '../locate.ts'

const LAST_AGENT = `
  SELECT data ->> 'agent' FROM message
  WHERE session_id = ? AND data ->> 'role' = 'user'
  ORDER BY time_created DESC, id DESC LIMIT 1`

/** The agent, such as `plan`, that a session's last prompt went to. */
export function lastAgent(flavour: Flavour, env: Environment, nativeId: string): string | undefined {
  return databases(flavour, env)
    .map((path) => withDatabase(path, ({ db, hasV1 }) => hasV1 && db.prepare(LAST_AGENT).pluck().get(nativeId)))
    .find((agent) => typeof agent === 'string')
}
