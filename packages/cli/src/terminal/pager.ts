import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { pipeline } from 'node:stream/promises'
import { type Environment, findExecutable } from '@handshake/core/environment'
import { codeOf } from '@handshake/core/errors'

/** How the shell says that it could not run a program. */
const NOT_RUN = [126, 127]
const READER_LEFT = ['EPIPE', 'ECONNRESET', 'ERR_STREAM_PREMATURE_CLOSE', 'ERR_STREAM_DESTROYED']

/** Shows blocks of text in the user's pager, reading them only as fast as it does. False if there is none to run. */
export async function page(blocks: AsyncIterable<string>, env: Environment): Promise<boolean> {
  const command = env.PAGER ?? (findExecutable('less', env) && 'less -FRX')
  if (!command?.trim()) return false

  // Without R, a plain PAGER=less shows colours as escape codes.
  const pager = spawn(command, { shell: true, env: { LESS: 'FRX', ...env }, stdio: ['pipe', 'inherit', 'inherit'] })
  const exited = once(pager, 'exit')
  // Ctrl-C belongs to the pager: ending before it would leave the shell and the pager both reading the terminal.
  const stay = (): void => {}
  process.on('SIGINT', stay)
  try {
    await pipeline(asLines(blocks), pager.stdin)
  } catch (error) {
    if (!READER_LEFT.includes(codeOf(error) ?? '')) throw error
  } finally {
    await exited
    process.off('SIGINT', stay)
  }
  return !NOT_RUN.includes(pager.exitCode ?? 0)
}

async function* asLines(blocks: AsyncIterable<string>): AsyncGenerator<string> {
  for await (const block of blocks) yield `${block}\n`
}
