import { HandshakeError } from '@handshake/core/errors'
import type { Terminal } from './terminal.ts'

/** Asks before a change, unless `--yes` has answered. Without a terminal nothing prompts. */
export async function confirm(
  terminal: Terminal,
  question: string,
  yes: boolean | undefined,
  byDefault = false,
): Promise<boolean> {
  if (yes) return true
  if (!terminal.interactive) {
    throw new HandshakeError(
      'CONFIRMATION_NEEDED',
      'Nothing was changed: there is no terminal to ask on.',
      'Pass --yes to confirm.',
    )
  }
  const prompts = await import('@clack/prompts')
  return (await prompts.confirm({ message: question, initialValue: byDefault })) === true
}
