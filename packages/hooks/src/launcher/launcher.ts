import { spawnSync } from 'node:child_process'
import { packageFile } from '@handshake/core/build'
import type { Environment } from '@handshake/core/environment'
import { writeAtomically } from '@handshake/core/files'
import { createHome, type Home } from '@handshake/core/home'
import { glance } from '@handshake/core/user-file'
import { launcherScript } from './script.ts'

export const SHELL = '/bin/sh'
const TIMEOUT_MS = 20_000

/** The shell is named so that the home may be on a disk that runs no programs, and have any name that systemd refuses. */
export function launcherCommand(home: Home): [shell: string, launcher: string] {
  return [SHELL, home.launcher]
}

/** Whether the launcher is as this Handshake, on this Node, writes it. */
export function isLauncherCurrent(home: Home): boolean {
  return glance(home.launcher) === ownScript(home)
}

export function writeLauncher(home: Home): void {
  createHome(home)
  writeAtomically(home.launcher, ownScript(home))
}

/** The folder of the Handshake that the launcher starts, or nothing when it starts none. */
export function launchedHandshake(home: Home, env: Environment): string | undefined {
  const { status, stdout } = spawnSync(SHELL, [home.launcher, 'where'], { env, encoding: 'utf8', timeout: TIMEOUT_MS })
  return (status === 0 && stdout) || undefined
}

/** Brings the launcher up to date, unless it starts another copy of Handshake: only `setup` takes that one's place. */
export function mendLauncher(home: Home, env: Environment): void {
  if (isLauncherCurrent(home)) return
  const launched = glance(home.launcher) && launchedHandshake(home, env)
  if (!launched || launched === packageFile()) writeLauncher(home)
}

function ownScript(home: Home): string {
  return launcherScript(home, { node: process.execPath, handshake: packageFile() })
}
