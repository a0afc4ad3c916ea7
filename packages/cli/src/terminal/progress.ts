import { setTimeout as delay } from 'node:timers/promises'
import type { Api, ImportProgress } from '@handshake/daemon/api/operations/index'
import type { Client } from '../client.ts'
import type { Terminal } from './terminal.ts'

const BAR_WIDTH = 20
const REDRAW_INTERVAL = 150
const CLEAR_LINE = '\r\x1b[K'

const JOB_LABELS = {
  reindex: 'Updating the search index',
  restore: 'Restoring',
  export: 'Exporting',
  import: 'Importing',
  push: 'Pushing',
  pull: 'Pulling',
  forget: 'Erasing',
  storage: 'Measuring',
  prune: 'Pruning',
  compact: 'Compacting',
}

function progressBar({ done, total }: ImportProgress, label = 'Saving history'): string {
  const filled = Math.floor((BAR_WIDTH * done) / Math.max(1, total))
  return `${label} ${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${done}/${total}`
}

/** Replaces the last line on stderr, where that is a terminal. */
export function redraw(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE + line)
}

/** Keeps one line up to date until the answer comes, where there is a terminal to draw it on. */
async function drawUntil<T>(answer: Promise<T>, after: number, line: () => Promise<string>): Promise<T> {
  if (!process.stderr.isTTY) return answer
  const answered = Promise.allSettled([answer])
  let drawn = false
  for (
    let wait = after;
    !(await Promise.race([answered, delay(wait, false, { ref: false })]));
    wait = REDRAW_INTERVAL
  ) {
    // If the daemon has gone, the answer says so.
    redraw(await line().catch(() => ''))
    drawn = true
  }
  if (drawn) redraw('')
  return answer
}

async function savingLine(client: Client): Promise<string> {
  const progress = await client.get('import', {})
  return progress.done < progress.total ? progressBar(progress) : ''
}

/** Waits until everything on disk is saved. */
export function syncWithProgress(client: Client): Promise<Api['sync']['output']> {
  return drawUntil(client.post('sync', {}), REDRAW_INTERVAL, () => savingLine(client))
}

type Labelled = keyof typeof JOB_LABELS

/** Shows how a job goes, or each of several, once it has taken a second. Until it begins, it is waiting for history to be saved. */
export function withProgress<T>(client: Client, names: Labelled | Labelled[], answer: Promise<T>): Promise<T> {
  return drawUntil(answer, 1000, async () => {
    const jobs = await client.get('jobs', {})
    const name = [names].flat().find((wanted) => jobs.some((each) => each.name === wanted))
    const job = jobs.findLast((each) => each.name === name)
    if (!name || !job) return savingLine(client)
    const { done = 0, total, seconds } = job
    return total ? progressBar({ done, total }, JOB_LABELS[name]) : `${JOB_LABELS[name]}… ${seconds} s`
  })
}

/** Says that an answer may be incomplete. */
export function noteImport(terminal: Terminal, progress: ImportProgress): void {
  terminal.note(terminal.paint('dim', `${progressBar(progress)}; \`handshake sync\` waits for the rest.`))
}
