import { execFile } from 'node:child_process'
import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import { VERSION_TIMEOUT, versionIn } from '@handshake/core/program'
import { oneLine, tail } from '../../model/text.ts'
import type { Agent, Host } from '../../system/agents/agent.ts'
import { findProgram, installedVersion } from '../../system/agents/program.ts'

const RUN_TIMEOUT = 120_000
const MAX_OUTPUT = 16 * 2 ** 20

/**
 * The daemon's environment as the caller would have it. The agent is launched from the caller's shell, so that shell's
 * PATH, locations and choice of model decide what the session must suit, whatever the daemon was started with.
 */
export function callerEnvironment(own: Environment, agent: Agent, caller: Environment | undefined): Environment {
  if (!caller) return own
  const located = [...agent.variables, ...agent.models.variables].map((name) => [name, caller[name]] as const)
  return { ...own, ...Object.fromEntries(located), PATH: caller.PATH ?? own.PATH }
}

export function createHost(agent: Agent, env: Environment, cwd: string, warn: Host['warn']): Host {
  const executable = findProgram(agent, env)
  if (!executable) {
    throw new HandshakeError(
      'AGENT_NOT_FOUND',
      `${agent.executable} is not on PATH.`,
      `Install ${agent.label}, or choose another --agent.`,
    )
  }

  const run: Host['run'] = (args, variables, timeout = RUN_TIMEOUT) =>
    new Promise((resolve, reject) => {
      const options = { cwd, env: { ...env, ...variables, PWD: cwd }, timeout, maxBuffer: MAX_OUTPUT }
      const child = execFile(executable, args, options, (error, stdout, stderr) => {
        if (!error) return resolve(stdout)
        const cause = error.killed
          ? 'it did not finish in time'
          : oneLine(tail(stderr || stdout || error.message, 600), 600)
        const remedy = `Check that \`${agent.executable}\` runs in ${cwd}, then restore again.`
        reject(new HandshakeError('AGENT_FAILED', `\`${agent.executable} ${args[0]}\` failed: ${cause}`, remedy))
      })
      child.stdin?.end()
    })

  let release: ReturnType<Host['version']> | undefined
  function version(): ReturnType<Host['version']> {
    release ??= installedVersion(agent, executable, () => run(['--version'], {}, VERSION_TIMEOUT).then(versionIn))
    return release
  }

  return { env, cwd, executable, run, version, warn }
}
