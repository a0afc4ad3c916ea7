import { HandshakeError } from '@handshake/core/errors'
import type { Agent } from './agent.ts'
import { claudeCode } from './claude-code/index.ts'
import { codex } from './codex/index.ts'
import { copilot } from './copilot/index.ts'
import { cursor } from './cursor/index.ts'
import { gemini } from './gemini/index.ts'
import { hermes } from './hermes/index.ts'
import { kilo } from './kilo/index.ts'
import { opencode } from './opencode/index.ts'
import { pi } from './pi/index.ts'
import { qwen } from './qwen/index.ts'

export const agents: readonly Agent[] = [claudeCode, codex, opencode, hermes, gemini, pi, copilot, qwen, kilo, cursor]

export function findAgent(name: string): Agent | undefined {
  const wanted = name.trim().toLowerCase()
  return agents.find((agent) => agent.name === wanted || agent.aliases.includes(wanted))
}

export function requireAgent(name: string): Agent {
  const agent = findAgent(name)
  if (agent) return agent
  const known = agents.map((each) => each.name).join(', ')
  throw new HandshakeError('AGENT_UNKNOWN', `There is no agent called "${name}".`, `Use one of: ${known}.`)
}
