import { basename, dirname, isAbsolute } from 'node:path'
import { type Environment, expandTilde, findExecutable } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import { z } from 'zod'
import { Argument, Name } from '../../model/config/launch-settings.ts'
import type { Agent } from '../../system/agents/agent.ts'
import { agents, findAgent } from '../../system/agents/index.ts'
import { findProgram, programName } from '../../system/agents/program.ts'
import { brokenFiles, readDefinitions } from './definitions.ts'
import { splitCommand } from './split-command.ts'

const Command = z
  .union([Argument, z.array(Argument)], 'expected a command line or an array of arguments')
  .transform((command, context): [string, ...string[]] => {
    const words = typeof command === 'string' ? splitCommand(command) : command
    const [program, ...rest] = words ?? []
    if (program) return [program, ...rest]
    context.addIssue({ code: 'custom', message: words ? 'expected a program' : 'a quote is not closed' })
    return z.NEVER
  })

const Profile = z.strictObject({
  name: Name.optional(),
  command: Command,
  agent: Name.refine(findAgent, `expected one of ${agents.map(({ name }) => name).join(', ')}`).optional(),
  input_mode: z.enum(['arg', 'flag', 'keys']).optional(),
  input_flag: Argument.startsWith('-').default('--prompt'),
  send_keys_delay: z.number().min(0).max(60).default(2),
})
type Profile = z.infer<typeof Profile>

const Document = z.strictObject({ tool: Profile }).transform(({ tool }) => tool)

/** A program that a lane can run. */
export interface Tool {
  name: string
  agent: Agent | undefined
  command: [string, ...string[]]
  /** How it is given a first prompt. */
  input(prompt: string): { arguments: string[]; keys?: { text: string; delayMs: number } }
}

/** The user's profile of that name, or else the built-in agent. `origin` says where the name was read. */
export function requireTool(home: Home, name: string, origin?: string): Tool {
  const profiles = readDefinitions(home.tools, 'tool', Document)
  const agent = findAgent(name)
  const profile =
    profiles.find((each) => each.name === name) ?? profiles.find((each) => agent && findAgent(each.name) === agent)
  if (profile && 'fault' in profile) {
    throw new HandshakeError('TOOL_INVALID', `${profile.file} is not valid: ${profile.fault}`, 'Correct the file.')
  }
  if (profile) return fromProfile(profile.name, profile.value)
  if (agent) return builtIn(agent)
  const known = new Set([...agents, ...profiles].map((each) => each.name))
  throw new HandshakeError(
    'AGENT_UNKNOWN',
    `There is no tool called "${name}"${origin ? ` (${origin})` : ''}.${brokenFiles(profiles)}`,
    `Use one of: ${[...known].join(', ')}. Or add a profile to ${home.tools}.`,
  )
}

export function firstInstalled(env: Environment): Agent {
  const agent = agents.find((each) => findProgram(each, env))
  if (agent) return agent
  throw new HandshakeError(
    'AGENT_NOT_FOUND',
    'No agent is on PATH.',
    'Install one, or name a tool profile with --tool.',
  )
}

/** The tool's command, with the absolute path of its program: tmux may have another PATH. */
export function locateCommand({ name, agent, command: [first, ...rest] }: Tool, env: Environment): string[] {
  const program = first === agent?.executable ? programName(agent, env) : expandTilde(first, env)
  const found = isAbsolute(program)
    ? findExecutable(basename(program), { PATH: dirname(program) })
    : findExecutable(program, env)
  if (found) return [found, ...rest.map((argument) => expandTilde(argument, env))]
  throw new HandshakeError(
    'AGENT_NOT_FOUND',
    `The tool "${name}" runs ${program}, which is not ${isAbsolute(program) ? 'a program' : 'on PATH'}.`,
    'Install it, or choose another with --tool.',
  )
}

function builtIn(agent: Agent): Tool {
  const input: Tool['input'] = (prompt) => ({ arguments: agent.runner.workArguments({ prompt }) })
  return { name: agent.name, agent, command: [agent.executable], input }
}

function fromProfile(name: string, profile: Profile): Tool {
  const { command, input_mode: mode, input_flag: flag, send_keys_delay: delay } = profile
  const agent = profile.agent
    ? findAgent(profile.agent)
    : (agents.find(({ executable }) => executable === basename(command[0])) ?? findAgent(name))

  const input: Tool['input'] = (prompt) => {
    if (mode === 'keys') return { arguments: [], keys: { text: prompt, delayMs: Math.round(delay * 1000) } }
    // Not every program knows `--`, so a space keeps a prompt from being read as an option.
    const text = prompt.startsWith('-') ? ` ${prompt}` : prompt
    if (mode === 'flag') return { arguments: [flag, text] }
    const own = agent?.runner.workArguments({ prompt })
    // Where `--` is known, it also keeps the profile's last option from taking the prompt for its value.
    return { arguments: own && (mode === undefined || own[0] === '--') ? own : [text] }
  }
  return { name, agent, command, input }
}
