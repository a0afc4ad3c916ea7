import { isDeepStrictEqual } from 'node:util'
import { isObject } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'
import { launcherCommand } from '../launcher/launcher.ts'
import type { Fields, ServerEntry } from './addition.ts'
import type { Entries } from './entries.ts'
import type { Editor } from './installation.ts'
import { jsonEntries } from './json-entries.ts'
import { tomlEntries } from './toml-entries.ts'
import { yamlEntries } from './yaml-entries.ts'

export const SERVER_NAME = 'handshake'

const FORMATS: Record<ServerEntry['format'], Entries> = {
  json: jsonEntries('strict'),
  jsonc: jsonEntries('lenient'),
  toml: tomlEntries,
  yaml: yamlEntries,
}

/** Agents give a server a reduced environment, so all that it needs is an argument. */
export function serverArgv(home: Home, agent: string): [program: string, ...args: string[]] {
  return [...launcherCommand(home), 'mcp', '--agent', agent]
}

/** An argv as most agents want it. */
export function commandAndArgs([command = '', ...args]: readonly string[]): Fields {
  return { command, args }
}

export function serverEntryEditor({ format, under, fields, defaults }: ServerEntry): Editor {
  const entries = FORMATS[format]
  const key = [...under, SERVER_NAME]
  return {
    summary: 'MCP server',
    add(text = '') {
      const entry = entries.get(text, key)
      if (entry === undefined) return entries.set(text, key, { ...fields, ...defaults })
      if (!isOurs(entry)) return text
      const stale = Object.entries(fields).filter(([name, value]) => !isDeepStrictEqual(entry[name], value))
      return stale.length === 0 ? text : entries.set(text, key, Object.fromEntries(stale))
    },
    remove: (text, original) => (isOurs(entries.get(text, key)) ? entries.remove(text, key, original) : text),
    rival: (text) => (isOurs(entries.get(text, key)) ? undefined : `an MCP server called ${SERVER_NAME}`),
  }
}

/** Whether some Handshake wrote this entry, for any home, through the launcher or naming Node. */
function isOurs(entry: unknown): entry is Record<string, unknown> {
  if (!isObject(entry)) return false
  const [, script, command, agentOption, , homeOption] = [entry.command, entry.args].flat()
  const isHandshake = homeOption === '--home' ? /\/handshake\.js$/ : /\/launcher\.sh$/
  return isHandshake.test(String(script)) && command === 'mcp' && agentOption === '--agent'
}
