import { readFileSync, writeFileSync } from 'node:fs'
import { delimiter } from 'node:path'
import { ERRAND_VARIABLE, type Errand, errandFiles } from '@handshake/core/errand'
import { HandshakeError, messageOf } from '@handshake/core/errors'
import { requireTmux } from '@handshake/core/tmux'
import type { Api } from '@handshake/daemon/api/operations/index'
import type { Cli } from '../cli.ts'
import type { Client } from '../client.ts'
import { locations } from '../locations.ts'
import { withProgress } from '../terminal/progress.ts'
import { startLane } from './start.ts'

/** Restores a session, and starts its agent in a new lane. */
export async function carryOnInLane(
  cli: Cli,
  client: Client,
  request: Api['restore-lane']['input'],
): Promise<Api['start-lane']['output']> {
  const { lane, restored } = await withProgress(client, 'restore', client.post('restore-lane', request))
  if (lane.id !== null) await startLane(cli, client, lane.id, lane)
  return { lane: { name: lane.name }, restored }
}

/** Does that for the daemon's `start-lane`, in the environment that the user's login shell has given this process. */
export async function runErrand(cli: Cli): Promise<void> {
  const { [ERRAND_VARIABLE]: folder = '', HANDSHAKE_NODE, HANDSHAKE_SCRIPT, ...own } = cli.env
  const files = errandFiles(folder)
  const { input, path }: Errand<Api['start-lane']['input']> = JSON.parse(readFileSync(files.request, 'utf8'))
  const folders = [own.PATH ?? '', path].flatMap((each) => each.split(delimiter)).filter(Boolean)
  const env = { ...own, PATH: [...new Set(folders)].join(delimiter) }
  try {
    requireTmux(env)
    const result = await carryOnInLane({ ...cli, env }, await cli.connect(), { ...input, env: locations(env) })
    writeFileSync(files.answer, JSON.stringify({ result }))
  } catch (error) {
    const { code, remedy } =
      error instanceof HandshakeError ? error : { code: 'INTERNAL', remedy: 'Run `handshake doctor`.' }
    writeFileSync(files.answer, JSON.stringify({ error: { code, message: messageOf(error), remedy } }))
  }
}
