import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { onTestFinished } from 'vitest'
import { endProcess, HANDSHAKE, type Sandbox } from './sandbox.ts'

const AGENT = `
  require('child_process').execSync('node "$HANDSHAKE" hook claude || true', { input: process.env.PAYLOAD })
  console.log()
  setInterval(() => {}, 1000)`

/** Starts a process that runs a hook through a shell, as Claude Code does, and lives on. Gives its pid after the hook. */
export async function hookFromAgent(box: Sandbox, payload: string): Promise<number | undefined> {
  const agent = spawn(process.execPath, ['-e', AGENT], { env: { ...box.env, HANDSHAKE, PAYLOAD: payload } })
  onTestFinished(() => endProcess(agent.pid))
  await once(agent.stdout, 'data')
  return agent.pid
}
