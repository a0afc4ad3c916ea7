import { existsSync, readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { isObject } from '@handshake/core/files'
import { unlessUnreadable } from '@handshake/core/user-file'
import type { Installer } from '@handshake/hooks/install/installation'
import { z } from 'zod'
import { projectOf, worktreeRoot } from '../git/project.ts'
import { settingsIn } from './settings-file.ts'

const Names = z.record(z.string(), z.unknown()).catch({})
const Words = z.array(z.coerce.string())

/** The agents spell one entry in several ways. */
const Entry = z.object({
  command: z.union([z.string().transform((program) => [program]), Words]).default([]),
  args: Words.catch([]),
  url: z.string().optional(),
  httpUrl: z.string().optional(),
  type: z.string().optional(),
  env: Names,
  environment: Names,
  headers: Names,
  http_headers: Names,
  enabled: z.boolean().catch(true),
  disabled: z.boolean().catch(false),
})

/** An MCP server. Of its variables and headers only the names are kept, since their values are often secrets. */
export type Server = { name: string } & (
  | { command: string[]; variables: string[] }
  | { url: string; transport: 'http' | 'sse'; headers: string[] }
)

export interface Skill {
  name: string
  folder: string
  inProject: boolean
}

/** Where an agent finds MCP servers and skills, beyond the places that its installer names. */
export interface Equipment {
  /** Relative to a project. They hold servers as the user's own file does. */
  serverFiles?: string[]
  /** More key paths at which a file holds servers. */
  serverKeys?(project: string): string[][]
  /** Relative to a project. New ones go in the first. */
  skillFolders: string[]
  /** The arguments that add a server. Absent for an agent without MCP. */
  addServer?(server: Server): string[]
}

export interface Equipped {
  servers: Server[]
  skills: Skill[]
  /** Where a skill is put for this agent to find. */
  folderFor(skill: Skill): string | undefined
}

/** What an agent has when it is started in a directory. Only reads files. */
export function equipmentOf(
  { installer, equipment }: { installer: Installer; equipment: Equipment },
  env: Environment,
  cwd: string,
): Equipped {
  const { additions, skills: places } = installer({ env, hook: [], server: [] })
  const root = worktreeRoot(cwd) ?? cwd
  const inProject = (names: readonly string[] = []): string[] =>
    [...new Set([root, cwd])].flatMap((folder) => names.map((name) => join(folder, name)))

  const servers = additions.flatMap((addition) => {
    if (addition.kind !== 'server-entry') return []
    const keys = [addition.under, ...(equipment.serverKeys?.(projectOf(cwd)) ?? [])]
    return [addition.path, ...inProject(equipment.serverFiles)].flatMap((path) => serversIn(path, keys))
  })
  const personal = places ? [places.folder, ...places.alsoReads] : []
  const own = inProject(equipment.skillFolders)
  return {
    servers,
    skills: [...personal, ...own].flatMap((folder) => skillsIn(folder, !personal.includes(folder))),
    folderFor: (skill) => (skill.inProject && own[0]) || places?.folder,
  }
}

function serversIn(path: string, keyPaths: (readonly string[])[]): Server[] {
  const settings = settingsIn(path, Names)
  return keyPaths
    .map((keys) => keys.reduce<unknown>((value, key) => (isObject(value) ? value[key] : undefined), settings))
    .flatMap((table) => Object.entries(Names.parse(table)))
    .flatMap(([name, value]): Server[] => {
      const entry = Entry.safeParse(value).data
      if (!entry?.enabled || entry.disabled) return []
      const url = entry.url ?? entry.httpUrl
      const headers = Object.keys({ ...entry.headers, ...entry.http_headers })
      if (url) return [{ name, url, transport: entry.type === 'sse' ? 'sse' : 'http', headers }]
      const variables = Object.keys({ ...entry.env, ...entry.environment })
      return entry.command.length > 0 ? [{ name, command: [...entry.command, ...entry.args], variables }] : []
    })
}

/** A folder may sort its skills into categories. Hidden ones hold what came with the agent. */
function skillsIn(folder: string, inProject: boolean, depth = 2): Skill[] {
  if (existsSync(join(folder, 'SKILL.md'))) return [{ name: basename(folder), folder, inProject }]
  const names = depth > 0 ? (unlessUnreadable(() => readdirSync(folder)) ?? []) : []
  return names
    .filter((name) => !name.startsWith('.'))
    .flatMap((name) => skillsIn(join(folder, name), inProject, depth - 1))
}

/** An option for each of some names, with a blank for the user to fill in. */
export function blanks(option: string, names: readonly string[], separator = '='): string[] {
  return names.flatMap((name) => [option, `${name}${separator}${BLANK}`])
}

export const BLANK = '<value>'

export function addServerLikeGemini(server: Server): string[] {
  return [
    ...['mcp', 'add', '--scope', 'user', server.name],
    ...('url' in server
      ? [server.url, '--transport', server.transport, ...blanks('--header', server.headers, ': ')]
      : [...server.command.slice(0, 1), ...blanks('--env', server.variables), '--', ...server.command.slice(1)]),
  ]
}
