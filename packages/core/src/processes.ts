import { readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { basename } from 'node:path'
import { isAlive } from './daemon-process.ts'

const MAX_ANCESTORS = 30
const PS_COLUMNS = 'pid=,ppid=,state=,lstart=,comm='
/** What an agent runs its hooks through. */
const WRAPPERS = /^-?(sh|bash|dash|zsh|fish|ksh|env|timeout)$/

export interface Process {
  pid: number
  /** When it started, in the system's own terms. */
  started: string
}

interface Described extends Process {
  name: string
  parent: number
  /** The system's letter for it: T is suspended. */
  state: string
}

/** A process and those above it, as far as they can be seen. */
export function* ancestry(pid: number): Generator<Described> {
  for (
    let depth = 0, each = describe(pid);
    each && each.pid > 1 && depth < MAX_ANCESTORS;
    depth++, each = describe(each.parent)
  )
    yield each
}

/** The agent behind a hook, given the hook's parent. The hook must still be running. */
export function agentProcess(hookParent: number): Process | undefined {
  for (const { name, pid, started } of ancestry(hookParent)) if (!WRAPPERS.test(name)) return { pid, started }
  return undefined
}

/** Where there is no /proc, a start time would cost a run of `ps` every few seconds, so the pid has to do. */
export function isRunning({ pid, started }: Process): boolean {
  return process.platform === 'linux' ? describe(pid)?.started === started : isAlive(pid)
}

export function isSuspended(pid: number): boolean {
  return describe(pid)?.state === 'T'
}

/** How long, in milliseconds, its main thread has been ready to run with no core free. Only Linux tells. */
export function timeKeptWaiting(pid: number): number {
  try {
    return Number(readFileSync(`/proc/${pid}/schedstat`, 'latin1').split(' ')[1]) / 1e6
  } catch {
    return 0
  }
}

export function allProcesses(): Described[] {
  if (process.platform !== 'linux')
    return ps('-A', PS_COLUMNS)
      .split('\n')
      .flatMap((line) => fromPs(line) ?? [])
  return readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) && fromProc(Number(name))) || [])
}

/** A process's arguments, or none once it has gone. `ps` cannot tell a space in one from a space between two. */
export function commandLineOf({ pid }: Process): string[] {
  if (process.platform !== 'linux') return ps(`-p${pid}`, 'args=').split(/\s/).filter(Boolean)
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').filter(Boolean)
  } catch {
    return []
  }
}

/** The directory that a process works in, or nothing if it has gone or is another user's. */
export function directoryOf({ pid }: Process): string | undefined {
  if (process.platform !== 'linux')
    return /^n(.+)/m.exec(outputOf('/usr/sbin/lsof', ['-a', '-p', String(pid), '-d', 'cwd', '-Fn']))?.[1]
  try {
    return readlinkSync(`/proc/${pid}/cwd`)
  } catch {
    return undefined
  }
}

export function describe(pid: number): Described | undefined {
  return process.platform === 'linux' ? fromProc(pid) : fromPs(ps(`-p${pid}`, PS_COLUMNS))
}

function fromProc(pid: number): Described | undefined {
  let stat: string
  try {
    stat = readFileSync(`/proc/${pid}/stat`, 'latin1')
  } catch {
    return undefined
  }
  // The name, in parentheses, may itself hold spaces and parentheses.
  const nameEnd = stat.lastIndexOf(')')
  const [state = '', parent, ...rest] = stat.slice(nameEnd + 2).split(' ')
  const name = stat.slice(stat.indexOf('(') + 1, nameEnd)
  return state === 'Z' ? undefined : { pid, name, state, parent: Number(parent), started: rest[17] ?? '' }
}

function fromPs(line: string): Described | undefined {
  const [, pid, parent, state, started, command] = /^\s*(\d+) +(\d+) (\S)\S* +(.+? \d{4}) +(.+)/.exec(line) ?? []
  if (!state || state === 'Z' || !started || !command) return undefined
  return { pid: Number(pid), name: basename(command), state, parent: Number(parent), started }
}

function ps(which: string, columns: string): string {
  return outputOf('/bin/ps', ['-ww', '-o', columns, which])
}

function outputOf(program: string, args: string[]): string {
  // Loaded here because the hook client, which rarely gets this far, counts milliseconds.
  const { spawnSync } = process.getBuiltinModule('node:child_process')
  const { stdout } = spawnSync(program, args, {
    encoding: 'utf8',
    env: { LC_ALL: 'C' },
    timeout: 1000,
  })
  return stdout ?? ''
}
