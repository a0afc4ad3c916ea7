import { count, grouped } from '@handshake/core/count'
import { shellCommand } from '@handshake/core/shell'
import type { MissingTool } from '../../handoff/missing-tools.ts'
import type { Restored } from './restore.ts'

type Receipt = Restored['receipt']

const OUTCOMES: Record<Restored['mode'], [done: string, planned: string]> = {
  native: ['is restored into', 'would be restored into'],
  resumed: ['is still whole in', 'is still whole in'],
  'put-back': ['is back, as it was, in', 'would be put back, as it was, in'],
  brief: ['starts from its brief in', 'would start from its brief in'],
}

const MOST_NAMED = 8

const BOUNDS: Record<Receipt['boundedBy'], string> = {
  window: 'the window sets the budget',
  ceiling: 'restore.max_tokens in config.toml sets the budget',
  request: '--budget sets the budget',
}

/** What follows a session's name, such as "is restored into Codex." */
export function outcomeWords({ mode, dryRun, label }: Restored & { label: string }): string {
  return `${OUTCOMES[mode][dryRun ? 1 : 0]} ${label}.`
}

/** For a shell that is in `here`, or anywhere. */
export function resumeLine({ cwd, command }: Pick<Restored, 'cwd' | 'command'>, here?: string): string {
  return [...(cwd === here ? [] : [shellCommand(['cd', cwd])]), shellCommand(command)].join(' && ')
}

/** What the next agent lacks, by kind. */
export function missingByKind({ missing }: Receipt): { what: string; command: string | null }[][] {
  const describe = (kind: string, tools: readonly MissingTool[] = []) =>
    tools.map(({ name, used, command }) => ({ what: `the ${kind} ${name}${used ? ', which was used' : ''}`, command }))
  return [describe('MCP server', missing?.servers), describe('skill', missing?.skills)]
}

export function receiptLines({
  receipt,
  mode,
  source,
}: Restored & { source: { id: string } }): [name: string, text: string][] {
  const { whole, shortened, leftOut, tokens, budget, redacted } = receipt
  if (tokens === null) return []
  const size = `about ${grouped(tokens)} of ${count(budget, 'token')}`
  const secrets = Object.entries(redacted).map(([kind, amount]) => `${amount} ${kind}`)
  const lines: [string, string | false][] = [
    ['Carried', mode === 'brief' ? `the brief, ${size}` : `${count(whole + shortened, 'message')} and a note, ${size}`],
    ['Rules', namesOf(receipt, 'instructions')],
    ['Skills', namesOf(receipt, 'skill')],
    ['Files', namesOf(receipt, 'file')],
    ['Shortened', shortened > 0 && `${count(shortened, 'message')}, to the start and end of long text`],
    [
      'Left out',
      leftOut > 0 && `${count(leftOut, 'message')}; \`handshake search --session ${source.id} WORDS\` finds them`,
    ],
    ['Redacted', secrets.length > 0 && secrets.join(', ')],
    ...fittedLines(receipt),
  ]
  return lines.filter((line): line is [string, string] => line[1] !== false)
}

const FATES = { whole: '', shortened: ' (shortened)', no: ' (left out)' }

function namesOf({ instructions = [] }: Receipt, wanted: string): string | false {
  const names = instructions.filter(({ kind }) => kind === wanted).map(({ name, carried }) => name + FATES[carried])
  return names.length > 0 && names.join(', ')
}

/** The lines of a receipt that say what the model has room for, and what it cannot be given. */
function fittedLines({ window, boundedBy, notCarried }: Receipt): [name: string, text: string][] {
  const size = `${count(window.tokens, 'token')}${window.assumed ? ' assumed' : ''}`
  return [
    ['Window', `${size} for ${window.model ?? 'the default model'}; ${BOUNDS[boundedBy]}`],
    ...namesOfLost(notCarried).map((text, index): [string, string] => [index === 0 ? 'Not sent' : '', text]),
  ]
}

export function namesOfLost(notCarried: Receipt['notCarried']): string[] {
  const named = notCarried.slice(-MOST_NAMED).map(({ name, reason }) => `${name}: ${reason}`)
  const more = notCarried.length - named.length
  return more > 0 ? [...named, `and ${more} more`] : named
}
