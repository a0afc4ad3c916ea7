import { sizeWords } from '@handshake/core/size'
import type { Cli } from '../cli.ts'
import { cleanLine } from '../terminal/clean.ts'
import { age, count } from '../terminal/words.ts'
import type { AgentCheckup, Checkup } from './checkup.ts'
import type { Finding } from './findings.ts'

export function printCheckup({ terminal: { print, paint } }: Cli, { daemon, storage, agents }: Checkup): void {
  const width = Math.max(...agents.map(({ label }) => label.length))

  function section(label: string, facts: string[], findings: Finding[], works: boolean): void {
    const isBroken = !works || findings.some(({ severity }) => severity === 'broken')
    const mark = isBroken ? paint('red', '✗') : findings.length > 0 ? paint('yellow', '!') : paint('green', '✓')
    print(`${mark} ${paint('bold', label.padEnd(width))}  ${facts.join(' · ')}`)
    for (const { severity, problem, remedy } of findings) {
      print(`    ${paint(severity === 'broken' ? 'red' : 'yellow', cleanLine(problem))}\n    → ${cleanLine(remedy)}`)
    }
  }

  const state = daemon.url ? `running at ${cleanLine(daemon.url)}` : daemon.running ? 'not answering' : 'not running'
  const start = daemon.start === 'on-demand' ? 'starts on demand' : `starts at login (${daemon.start})`
  const stored = storage ? [`${sizeWords(storage.total)} stored`] : []
  section('Daemon', [state, start, ...stored], daemon.findings, daemon.answering)
  for (const agent of agents) {
    if (agent.found || agent.findings.length > 0) section(agent.label, factsOf(agent), agent.findings, agent.ok)
    else print(paint('dim', `- ${agent.label.padEnd(width)}  not found`))
  }
}

function factsOf({ sessions, lastSavedAt, lastHookAt, hooks }: AgentCheckup): string[] {
  if (sessions === undefined) return ['not saving', `hooks ${hooks}`]
  const saved = lastSavedAt ? `${count(sessions, 'session')}, last saved ${ago(lastSavedAt)}` : 'nothing saved yet'
  const fired = lastHookAt ? `, last fired ${ago(lastHookAt)}` : hooks === 'installed' ? ', none fired yet' : ''
  return [saved, `hooks ${hooks}${fired}`]
}

function ago(time: string): string {
  const span = age(time)
  return span === 'now' ? 'just now' : `${span} ago`
}
