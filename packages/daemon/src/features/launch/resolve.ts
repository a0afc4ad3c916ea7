import type { Environment } from '@handshake/core/environment'
import { writeAtomically } from '@handshake/core/files'
import { expandValues } from '../../model/config/launch-settings.ts'
import { requireMode } from '../../model/modes.ts'
import type { Agent } from '../../system/agents/agent.ts'
import { requireApproved } from './approval.ts'
import { serverAdditions, type TemplateNeeds, unknownServers } from './servers.ts'
import { chainOf, inherit, requireTemplateFile, type Template, templateFiles } from './templates.ts'
import { firstInstalled, locateCommand, requireTool } from './tools.ts'

export interface LaunchRequest {
  /** A directory of the project. */
  project: string
  name: string
  mode?: string | undefined
  template?: string | undefined
  tool?: string | undefined
  prompt?: string | undefined
  /** The caller's PATH and the variables that locate the agents' files. */
  env: Environment
}

export type Furnishing = Pick<Template, 'copy' | 'prepare'>

/** How a lane's program is started. */
export interface Launch {
  tool: string
  agent?: Agent | undefined
  mode: string | null
  branchPrefix: string | null
  tags: string[]
  /** How `command` starts: the program and the tool's own arguments. */
  program: string[]
  /** The argv, whose program is an absolute path. */
  command: string[]
  /** To be set on top of the caller's environment. */
  env: Record<string, string>
  /** The prompt, for a tool that only takes it typed. */
  keys?: { text: string; delayMs: number } | undefined
  /** What the template does to a worktree before the program starts. */
  furnishing?: Furnishing | undefined
  /** Writes the file that the command needs. Nothing else here has any effect. */
  prepare?(): void
}

export interface LaunchNeeds extends TemplateNeeds {
  env: Environment
}

export function resolveLaunch(needs: LaunchNeeds, request: LaunchRequest): Launch {
  const { modes } = needs.config()
  const asked = request.mode === undefined ? undefined : requireMode(request.mode)
  const templateName = request.template ?? (asked && modes[asked.name]?.template)
  const origin = request.template === undefined ? `modes.${asked?.name}.template in ${needs.home.config}` : undefined
  const template = templateName === undefined ? undefined : usableTemplate(needs, request.project, templateName, origin)
  const mode = asked ?? (template?.mode ? requireMode(template.mode) : undefined)

  const callers = { ...needs.env, ...request.env }
  const variables = expandValues(template?.env ?? {}, callers)
  const env = { ...callers, ...variables }

  const fromTemplate = { name: template?.tool, origin: `template.tool of "${templateName}"` }
  const fromMode = { name: mode && modes[mode.name]?.tool, origin: `modes.${mode?.name}.tool in ${needs.home.config}` }
  // A template that was asked for outranks the mode's defaults. One that the mode brought along does not.
  const defaults = request.template === undefined ? [fromMode, fromTemplate] : [fromTemplate, fromMode]
  const chosen = request.tool === undefined ? defaults.find(({ name }) => name) : undefined
  const tool = requireTool(needs.home, request.tool ?? chosen?.name ?? firstInstalled(env).name, chosen?.origin)

  const { file, content, ...servers } = serverAdditions(needs, tool, template?.mcp ?? [], env)
  const program = locateCommand(tool, env)
  const input = request.prompt ? tool.input(request.prompt) : undefined
  return {
    tool: tool.name,
    agent: tool.agent,
    mode: mode?.name ?? null,
    branchPrefix: mode?.branchPrefix ?? null,
    tags: [...new Set([...(template?.tags ?? []), ...(mode?.tags ?? [])])],
    program,
    command: [...program, ...(servers.arguments ?? []), ...(input?.arguments ?? [])],
    env: { ...variables, ...servers.env },
    keys: input?.keys,
    furnishing: template && { copy: template.copy, prepare: template.prepare },
    ...(file && content ? { prepare: () => writeAtomically(file, content) } : {}),
  }
}

function usableTemplate(needs: LaunchNeeds, project: string, name: string, origin?: string): Template {
  const files = templateFiles(needs.home, project)
  const chain = chainOf(files, requireTemplateFile(files, name, origin))
  requireApproved(needs.home, name, chain)
  const [unknown] = unknownServers(needs, chain)
  if (unknown) throw unknown
  return inherit(name, chain)
}
