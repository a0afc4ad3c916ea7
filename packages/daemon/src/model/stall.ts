/**
 * Why an agent that is in use counts as not being saved:
 * - `failing`: a transcript that it writes to cannot be saved
 * - `records`: its new records are not understood
 * - `store`: it writes conversations to files or tables that are not read
 * - `turns`: its hooks announce turns that never appear
 * - `hooks`: its sessions are saved, but its hooks no longer report them
 */
export type StallCause = 'failing' | 'records' | 'store' | 'turns' | 'hooks'

export interface Stall {
  agent: string
  label: string
  cause: StallCause
}

/** Without hooks an agent is still saved, as long as the daemon runs. */
export function losesWork({ cause }: Pick<Stall, 'cause'>): boolean {
  return cause !== 'hooks'
}

/** One line of ASCII for all of them, or nothing when there are none. */
export function stallWarning(stalls: readonly Stall[]): string | undefined {
  const unsaved = stalls.filter(losesWork).map(({ label }) => label)
  const quiet = stalls.filter((stall) => !losesWork(stall)).map(({ label }) => label)
  const sentences = [
    unsaved.length > 0 && `${unsaved.join(', ')} ${unsaved.length > 1 ? 'are' : 'is'} in use but not being saved.`,
    quiet.length > 0 && `The hooks of ${quiet.join(', ')} have stopped reporting.`,
  ]
  return sentences.filter(Boolean).join(' ') || undefined
}
