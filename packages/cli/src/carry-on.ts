import { HandshakeError } from '@handshake/core/errors'
import type { Api } from '@handshake/daemon/api/operations/index'
import type { Cli } from './cli.ts'
import type { Client } from './client.ts'
import { handOver } from './hand-over.ts'
import { clean } from './terminal/clean.ts'
import { confirm } from './terminal/confirm.ts'
import { withProgress } from './terminal/progress.ts'
import { renderRestore } from './terminal/restored.ts'

type Request = Api['restore']['input']

/** Long enough for a slow start and a question about trusting the folder. */
const EARLY_EXIT_MS = 60_000
const FIRST_SIGNAL_CODE = 128
const FAILED = 1

/**
 * Restores a session, hands the terminal to the agent and gives its exit code. Where the session cannot be written, or
 * the agent gives up as it starts, it offers to start from the brief.
 */
export async function carryOn(cli: Cli, client: Client, request: Request): Promise<number> {
  const { terminal, env, cwd } = cli
  async function offerBrief(reason: string, changes: Partial<Request> = {}): Promise<number | undefined> {
    terminal.note(terminal.paint('yellow', clean(reason)))
    if (!(await confirm(terminal, 'Start from the brief instead?', false, true))) return undefined
    return carryOn(cli, await cli.connect(), { ...request, ...changes, brief: true })
  }

  let restored: Api['restore']['output']
  try {
    restored = await withProgress(client, 'restore', client.post('restore', { ...request, launches: true }))
  } catch (error) {
    if (request.brief || !(error instanceof HandshakeError) || error.code !== 'AGENT_FAILED') throw error
    return (await offerBrief(`${error.message}\n${error.remedy}`)) ?? FAILED
  }
  terminal.print(renderRestore(terminal, restored, cwd))

  const startedAt = performance.now()
  const code = await handOver(restored.command, { cwd: restored.cwd, env })
  const gaveUp = code > 0 && code < FIRST_SIGNAL_CODE && performance.now() - startedAt < EARLY_EXIT_MS
  if (!gaveUp || request.headless || restored.mode === 'brief') return code
  // The copy is the latest session by now, and any new worktree or applied work is there.
  const same = {
    session: restored.source.id,
    apply: undefined,
    ...(request.worktree && { dir: restored.cwd, worktree: undefined }),
  }
  const reason = `${restored.label} ended with exit code ${code} as it started. It may not have taken the session.`
  return (await offerBrief(reason, same)) ?? code
}
