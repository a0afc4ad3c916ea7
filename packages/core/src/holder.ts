import { rmSync, writeFileSync } from 'node:fs'
import { codeOf } from './errors.ts'
import { readStateFile, writeAtomically } from './files.ts'
import type { Home } from './home.ts'
import { commandLineOf, describe, type Process } from './processes.ts'

/** The daemon calls this once it has the lock, which is long before `daemon.json` says where it answers. */
export function recordHolder(home: Home): void {
  for (const stale of [home.busy, home.daemonFile]) rmSync(stale, { force: true })
  writeAtomically(home.holder, JSON.stringify({ pid: process.pid, started: describe(process.pid)?.started }))
}

/** The process that holds the home's lock. Its start time tells it from a later one that was given the same pid. */
export function holderOf(home: Home): Process | undefined {
  const { pid, started } = readStateFile(home.holder) ?? {}
  const found = typeof pid === 'number' ? daemonWithPid(pid) : undefined
  return found?.started === started ? found : undefined
}

export function daemonWithPid(pid: number): Process | undefined {
  const found = describe(pid)
  return found && commandLineOf(found).some((word) => word.endsWith('/daemon.cjs')) ? found : undefined
}

/** For work that may keep the daemon from answering for long, so that no command takes it for stuck. One at a time. */
export async function whileBusy<T>(home: Home, work: () => Promise<T>): Promise<T> {
  try {
    writeFileSync(home.busy, '')
  } catch (error) {
    // The work may be what frees the disk.
    if (codeOf(error) !== 'ENOSPC' && codeOf(error) !== 'EDQUOT') throw error
  }
  try {
    return await work()
  } finally {
    rmSync(home.busy, { force: true })
  }
}
