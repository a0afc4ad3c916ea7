import type { Api, ImportProgress } from '@handshake/daemon/api/operations/index'
import type { Client } from '../client.ts'
import type { Terminal } from './terminal.ts'

const BAR_WIDTH = 20
const REDRAW_INTERVAL = 150
const CLEAR_LINE = '\r\x1b[K'

function progressBar({ done, total }: ImportProgress): string {
  const filled = Math.floor((BAR_WIDTH * done) / Math.max(1, total))
  return `Saving history ${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${done}/${total}`
}

/** Waits until everything on disk is saved, with a progress bar where there is a terminal to draw it on. */
export async function syncWithProgress(client: Client): Promise<Api['sync']['output']> {
  const syncing = client.post('sync', {})
  if (!process.stderr.isTTY) return syncing

  const tick = (): Promise<undefined> =>
    new Promise((resolve) => setTimeout(resolve, REDRAW_INTERVAL, undefined).unref())
  try {
    while (!(await Promise.race([syncing, tick()]))) {
      const progress = await client.get('import', {})
      if (progress.done < progress.total) process.stderr.write(CLEAR_LINE + progressBar(progress))
    }
    return await syncing
  } finally {
    process.stderr.write(CLEAR_LINE)
  }
}

/** Says that an answer may be incomplete. */
export function noteImport(terminal: Terminal, progress: ImportProgress): void {
  terminal.note(terminal.paint('dim', `${progressBar(progress)}; \`handshake sync\` waits for the rest.`))
}
