import { type ProjectNamer, projectNamer } from '@handshake/core/project-names'
import type { AgentUsage, Total, UsageQuery, UsageRow } from '@handshake/daemon/history/usage/report'
import { sumOf, type Tokens } from '@handshake/daemon/model/tokens'
import { type Column, printTable } from './table.ts'
import type { Terminal } from './terminal.ts'
import { resetWords } from './words.ts'

const BAR_WIDTH = 10
const EIGHTHS = ' ▏▎▍▌▋▊▉'
const NEARLY_USED = 80

const keyColumns = (nameOf: ProjectNamer): Record<UsageQuery['by'], Column<UsageRow>[]> => ({
  day: [{ heading: 'DAY', text: ({ key }) => key ?? '' }],
  agent: [{ heading: 'AGENT', text: ({ key }) => key ?? '' }],
  model: [{ heading: 'MODEL', text: ({ key }) => key ?? '(unknown)', shrinksTo: 20 }],
  project: [{ heading: 'PROJECT', text: ({ key }) => nameOf(key) || '(none)', shrinksTo: 16 }],
  session: [
    { heading: 'ID', text: ({ key }) => key ?? '', style: () => 'cyan' },
    { heading: 'TITLE', text: ({ title }) => title ?? '(untitled)', shrinksTo: 20 },
  ],
})

/** Those of which there is anything to say, and then an empty line. */
export async function printAgents(terminal: Terminal, agents: AgentUsage[]): Promise<void> {
  const shown = agents.filter(
    ({ limited, usedPercent, tokens }) => limited || usedPercent !== null || sumOf(tokens) > 0,
  )
  if (shown.length === 0) return
  const style = ({ limited, usedPercent }: AgentUsage) =>
    limited ? 'red' : (usedPercent ?? 0) >= NEARLY_USED ? 'yellow' : 'green'
  const columns: Column<AgentUsage>[] = [
    { heading: 'AGENT', text: ({ agent }) => agent },
    { heading: 'STATE', text: ({ limited }) => (limited ? 'limited' : 'ok'), style },
    figures('USED', ({ usedPercent }) => (usedPercent === null ? '' : `${Math.floor(usedPercent)}%`)),
    { heading: '', text: ({ usedPercent }) => (usedPercent === null ? '' : gauge(usedPercent)), style, dropped: 1 },
    { ...figures('TOKENS', ({ tokens }) => rounded(sumOf(tokens))), dropped: 2 },
    { heading: 'RESETS', text: ({ resetsAt }) => (resetsAt ? resetWords(resetsAt) : ''), shrinksTo: 34 },
  ]
  await printTable(terminal, withText(columns, shown), shown)
  terminal.print()
}

export async function printRows(terminal: Terminal, by: UsageQuery['by'], rows: UsageRow[]): Promise<void> {
  const most = rows.reduce((largest, { tokens }) => Math.max(largest, sumOf(tokens)), 1)
  const amount = (heading: string, kind: keyof Tokens, dropped?: number): Column<Total> => ({
    ...figures(heading, ({ tokens }) => rounded(tokens[kind])),
    dropped,
  })
  const columns: Column<UsageRow>[] = [
    ...keyColumns(projectNamer(by === 'project' ? rows.map(({ key }) => key) : []))[by],
    amount('INPUT', 'input', 5),
    amount('OUTPUT', 'output', 4),
    amount('CACHED', 'cacheRead', 3),
    amount('WRITTEN', 'cacheWrite', 1),
    figures('TOTAL', ({ tokens }) => rounded(sumOf(tokens))),
    figures('COST', ({ cost }) => (cost === null ? '' : cost < 0.005 ? '<$0.01' : `$${cost.toFixed(2)}`)),
    { heading: '', text: ({ tokens }) => bar(sumOf(tokens) / most), style: () => 'cyan', dropped: 2 },
  ]
  await printTable(terminal, withText(columns, rows), rows)
}

function figures<Row>(heading: string, text: (row: Row) => string): Column<Row> {
  return { heading, text, alignsRight: true }
}

function withText<Row>(columns: Column<Row>[], rows: Row[]): Column<Row>[] {
  return columns.filter(({ text }) => rows.some(text))
}

/** To three digits, such as "12.3k". */
function rounded(amount: number): string {
  const near = Number(amount.toPrecision(3))
  const power = Math.min(4, Math.floor((String(near).length - 1) / 3))
  return power === 0 ? String(amount) : `${near / 1000 ** power}${' kMBT'[power]}`
}

/** Bars are only for a terminal. */
function bar(share: number): string {
  if (!process.stdout.isTTY) return ''
  const eighths = Math.ceil(share * BAR_WIDTH * 8)
  return '█'.repeat(Math.floor(eighths / 8)) + EIGHTHS.charAt(eighths % 8).trim()
}

function gauge(percent: number): string {
  if (!process.stdout.isTTY) return ''
  return '█'.repeat(Math.round((Math.min(100, Math.max(0, percent)) / 100) * BAR_WIDTH)).padEnd(BAR_WIDTH, '░')
}
