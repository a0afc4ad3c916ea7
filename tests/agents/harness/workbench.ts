import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { PATIENT_HOOK } from '../../support/hook-timing.ts'
import { cleanEnvironment, put, scratchFolder } from '../../support/scratch.ts'
import { agentOf, type Driver } from '../drivers/driver.ts'
import { drivers } from '../drivers/index.ts'
import { type Model, startModel } from '../model/server.ts'
import { sealedAgents } from './seal.ts'

const RUN_TIMEOUT = 180_000
const RED_PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC'

export interface Outcome {
  code: number | null
  /** Standard output, then standard error. */
  output: string
}

/** A scratch home with a git project in it, where every agent talks to one scripted model. */
export interface Workbench {
  home: string
  project: string
  env: Record<string, string>
  model: Model
  /** Puts this driver's release on PATH, in place of any other of the same agent. Running it does that too. */
  use(driver: Driver): void
  /** Runs an agent headless. Aborting kills it and its process group without warning. */
  run(driver: Driver, args: string[], signal?: AbortSignal): Promise<Outcome>
  /** Runs a first prompt, and gives the native id of the session that it made. */
  start(driver: Driver, prompt: string, signal?: AbortSignal): Promise<string>
}

export async function openWorkbench(projectName = 'app'): Promise<Workbench> {
  const agents = sealedAgents()
  const home = scratchFolder()
  const project = join(home, projectName)
  const bin = join(home, 'bin')
  const model = await startModel()
  // What a hook tells the model must not depend on how busy this machine is.
  const env = { ...cleanEnvironment(home), ...PATIENT_HOOK }
  Object.assign(env, { PATH: `${bin}:${env.PATH}`, SHELL: '/bin/bash', TERM: 'xterm-256color', PWD: project })
  for (const driver of drivers)
    Object.assign(env, driver.configure({ home, project, modelUrl: `${model.url}/${agentOf(driver)}` }))

  function use({ name, executable }: Driver): void {
    rmSync(join(bin, executable), { force: true })
    symlinkSync(join(agents, name), join(bin, executable))
  }
  mkdirSync(bin)
  for (const driver of drivers.toReversed()) use(driver)

  const git = (...args: string[]) => execFileSync('git', args, { cwd: project, env })
  put(join(project, 'login.js'), "export const greeting = 'Helo'\n")
  put(join(project, 'logo.png'), Buffer.from(RED_PIXEL, 'base64'))
  git('init', '-q', '-b', 'main')
  git('add', '.')
  git('commit', '-q', '-m', 'Add the login page')

  const run: Workbench['run'] = async (driver, args, signal) => {
    use(driver)
    const child = spawn(join(bin, driver.executable), args, {
      cwd: project,
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    })
    const kill = () => child.pid && process.kill(-child.pid, 'SIGKILL')
    const timer = setTimeout(kill, RUN_TIMEOUT)
    signal?.addEventListener('abort', kill)
    try {
      const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
      return { code: child.exitCode, output: stdout + stderr }
    } finally {
      clearTimeout(timer)
      signal?.removeEventListener('abort', kill)
    }
  }

  return {
    home,
    project,
    env,
    model,
    use,
    run,
    async start(driver, prompt, signal) {
      const before = driver.sessions(home)
      const { output } = await run(driver, driver.start(prompt), signal)
      const nativeId = driver.sessions(home).find((id) => !before.includes(id))
      if (!nativeId) throw new Error(`${driver.name} made no session:\n${output}`)
      return nativeId
    },
  }
}
