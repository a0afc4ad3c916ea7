import { messageOf } from '@handshake/core/errors'
import { notify } from '@handshake/core/notify'
import { shellCommand } from '@handshake/core/shell'
import type { Api } from '@handshake/daemon/api/operations/index'
import { namesOfLost } from '@handshake/daemon/features/restore/describe'
import type { Cli } from '../cli.ts'
import { locations } from '../locations.ts'
import { clean, cleanLine } from '../terminal/clean.ts'
import { redraw, withProgress } from '../terminal/progress.ts'
import { resetWords } from '../terminal/words.ts'
import { countDown } from './countdown.ts'
import { createRota, type Member } from './rota.ts'
import { type Shift, type Start, type Work, workShift } from './shift.ts'

const FAILED = 1
const INTERRUPTED = 130
/** By the clock, since one long timer would stop while a laptop sleeps. */
const CHECK_RESET_EVERY = 1000

export type Plan = Api['plan-run']['output']

/** Runs the plan's first agent, and passes the work on at every usage limit. Gives the last agent's exit code. */
export async function relay(cli: Cli, { command, kind, asks, notifies, agents }: Plan): Promise<number> {
  const { terminal, cwd, env } = cli
  const headless = kind === 'headless'
  const rota = createRota(agents)
  const say = (text: string): void => terminal.note(`${terminal.paint('cyan', '[Handshake]')} ${clean(text)}`)

  async function restoreInto({ name, options }: Member, { session }: Work, working: boolean): Promise<Start> {
    const client = await cli.connect()
    const how = { continue: working, headless, options, standalone: true, launches: true }
    const request = { session: session.id, agent: name, env: locations(env), ...how }
    const { warnings, nativeId, ...restored } = await withProgress(client, 'restore', client.post('restore', request))
    for (const warning of warnings) say(warning)
    for (const lost of namesOfLost(restored.receipt.notCarried)) say(`Not sent: ${lost}`)
    // The first agent has had whatever was piped in, and a second might wait for the pipe to close.
    return { ...restored, nativeId: nativeId ?? undefined, headless, stdin: headless ? 'ignore' : 'inherit' }
  }

  /** While another agent has the screen, only the desktop can be told that the first choice is back. */
  async function standIn(start: Start): Promise<Shift> {
    const { name, label } = rota.first
    const news = `${label}'s limit has reset`
    const goBack = (session?: string): string => `handshake restore ${session ? `${session} ` : ''}--agent ${name}`
    const hasReset = (): boolean => rota.first.readyAt <= Date.now()
    const watch = setInterval(() => {
      if (!hasReset()) return
      clearInterval(watch)
      if (notifies) void notify(env, news, `To go back: ${goBack(start.nativeId)}`)
    }, CHECK_RESET_EVERY)
    const shift = await workShift(cli, start).finally(() => clearInterval(watch))
    if (shift.outcome === 'ended' && hasReset()) say(`${news}. To go back: ${goBack(shift.work?.session.id)}`)
    return shift
  }

  /** Undefined if the session could not be written, or the agent gave up before its model had said anything. */
  async function takeOver(agent: Member, work: Work, working: boolean): Promise<Shift | undefined> {
    let cause: string
    try {
      const start = await unlessInterrupted(work, restoreInto(agent, work, working))
      const shift = await (agent === rota.first ? workShift(cli, start) : standIn(start))
      if (shift.outcome !== 'gave-up') return shift
      cause = `It ended with exit code ${shift.exitCode} as it started.`
    } catch (error) {
      cause = messageOf(error)
    }
    say(`${agent.label} could not take over. ${cause}`)
    rota.drop(agent)
    return undefined
  }

  function giveUp({ session, resumeCommand }: Work, exitCode: number): number {
    const toFolder = session.cwd && session.cwd !== cwd ? [shellCommand(['cd', session.cwd])] : []
    say(
      `The session is saved. Resume it with:\n  ${cleanLine([...toFolder, shellCommand(resumeCommand)].join(' && '))}`,
    )
    return exitCode
  }

  /** Between two agents, Ctrl-C leaves with the way back. */
  function unlessInterrupted<T>(work: Work, step: Promise<T>): Promise<T> {
    function leave(): never {
      redraw('')
      process.exit(giveUp(work, INTERRUPTED))
    }
    process.on('SIGINT', leave)
    return step.finally(() => process.off('SIGINT', leave))
  }

  let agent = rota.first
  let shift = await workShift(cli, { agent: agent.name, command, cwd, headless })
  while (shift.outcome === 'limited') {
    const [limited, { work }] = [agent, shift]
    const { resetsAt } = work.session
    say(`${limited.label} hit its usage limit${resetsAt ? `, which resets ${resetWords(resetsAt)}` : ''}.`)
    rota.noteLimit(limited, resetsAt)

    let next: Shift | undefined
    while (!next) {
      const chosen = rota.next(await unlessInterrupted(work, allowances(cli)))
      if (!chosen) return giveUp(work, (headless && shift.exitCode) || FAILED)
      const { readyAt, label } = chosen
      const waits = readyAt > Date.now()
      const step = waits
        ? `Wait for ${label}, and carry on ${resetWords(new Date(readyAt).toISOString())}`
        : `Carry on in ${label}`
      const answer = asks ? await agree(`${step}?`) : true
      if (answer === undefined || (!answer && headless)) return giveUp(work, INTERRUPTED)
      if (answer && !asks) say(waits ? `No agent is free. ${step}.` : `Carrying on in ${label}.`)
      if (answer && waits) await unlessInterrupted(work, countDown(readyAt))
      agent = answer ? chosen : limited
      next = await takeOver(agent, work, answer)
    }
    shift = next
  }
  return shift.exitCode
}

/** Without them, the restore that follows says what is wrong. */
async function allowances({ connect }: Cli): Promise<Api['allowances']['output']> {
  return connect()
    .then((client) => client.get('allowances', {}))
    .catch(() => [])
}

/** Undefined for Ctrl-C. */
async function agree(message: string): Promise<boolean | undefined> {
  const prompts = await import('@clack/prompts')
  const answer = await prompts.confirm({ message, initialValue: true, output: process.stderr })
  return prompts.isCancel(answer) ? undefined : answer
}
