import { execFile, execFileSync } from 'node:child_process'
import { chmodSync, cpSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { createClient } from '../../packages/cli/src/client.ts'
import { setStage } from '../../packages/cli/src/demo/stage.ts'
import { readToken, recordedDaemon } from '../../packages/core/src/daemon-process.ts'
import { locateHome } from '../../packages/core/src/home.ts'
import { cleanEnvironment, put } from '../support/scratch.ts'

const PACKAGE = fileURLToPath(new URL('../..', import.meta.url))

export type Scene = ReturnType<typeof setScene>

/** The demo's throwaway home, with a `handshake` of its own unless it is to follow rebuilds. */
export function setScene({ frozen = true } = {}) {
  const { root: home, project, env: demo } = setStage(process.env)
  const env = { ...cleanEnvironment(home), PATH: join(home, 'bin'), TERM: demo.TERM }
  for (const agent of ['claude', 'opencode']) chmodSync(put(join(env.PATH, agent), '#!/bin/sh\n'), 0o755)

  const installed = frozen ? join(home, 'package') : PACKAGE
  if (frozen) {
    for (const name of ['bin', 'dist', 'package.json'])
      cpSync(join(PACKAGE, name), join(installed, name), { recursive: true })
    symlinkSync(join(PACKAGE, 'node_modules'), join(installed, 'node_modules'))
  }
  const script = join(installed, 'bin', 'handshake.js')

  async function run(...args: string[]) {
    const { stdout } = await promisify(execFile)(process.execPath, [script, ...args], { cwd: project, env })
    return stdout.trim()
  }
  const daemon = () => recordedDaemon(locateHome(env))
  const token = () => readToken(locateHome(env))

  return {
    home,
    project,
    run,
    token,
    origin: () => daemon()?.url ?? '',
    api: () => createClient(daemon()?.url ?? '', token()),
    git: (...args: string[]) => execFileSync('git', args, { cwd: project, env, stdio: 'pipe' }),
    link: () => run('ui', '--print-url'),
    /** For a shell. */
    linkCommand: `env -i HOME=${home} PATH=${env.PATH} HANDSHAKE_ADDR=127.0.0.1:0 ${process.execPath} ${script} ui --print-url`,
    async close() {
      if (daemon()) await run('daemon', 'stop')
      rmSync(home, { recursive: true, force: true })
    },
  }
}
