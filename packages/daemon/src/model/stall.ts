/**
 * Why an agent that is in use counts as not being saved:
 * - `failing`: a transcript that it writes to cannot be saved
 * - `records`: its new records are not understood
 * - `store`: it writes conversations to files or tables that are not read
 * - `turns`: its hooks announce turns that never appear
 * - `share`: its prompts and replies are saved, but most of its records are of new, unknown kinds
 * - `hooks`: its sessions are saved, but its hooks no longer report them
 */
export type StallCause = 'failing' | 'records' | 'store' | 'turns' | 'share' | 'hooks'

export interface Stall {
  agent: string
  label: string
  cause: StallCause
}

/** Without hooks an agent is still saved, as long as the daemon runs. Unknown records may be mere bookkeeping. */
export function losesWork({ cause }: Pick<Stall, 'cause'>): boolean {
  return cause !== 'hooks' && cause !== 'share'
}

/** One line of ASCII for all of them, or nothing when there are none. */
export function stallWarning(stalls: readonly Stall[]): string | undefined {
  const labelsOf = (wanted: (stall: Stall) => boolean): string[] => stalls.filter(wanted).map(({ label }) => label)
  const unsaved = labelsOf(losesWork)
  const unknown = labelsOf(({ cause }) => cause === 'share')
  const quiet = labelsOf(({ cause }) => cause === 'hooks')
  const sentences = [
    unsaved.length > 0 && `${unsaved.join(', ')} ${unsaved.length > 1 ? 'are' : 'is'} in use but not being saved.`,
    unknown.length > 0 && `Most new records of ${unknown.join(', ')} are not understood.`,
    quiet.length > 0 && `The hooks of ${quiet.join(', ')} have stopped reporting.`,
  ]
  return sentences.filter(Boolean).join(' ') || undefined
}
