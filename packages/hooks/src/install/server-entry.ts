import { isDeepStrictEqual } from 'node:util'
import { isObject } from '@handshake/core/files'
import type { Editor } from './editor.ts'
import type { Fields, ServerEntry } from './installation.ts'
import { jsonEntries } from './json-entries.ts'
import { tomlEntries } from './toml-entries.ts'
import { yamlEntries } from './yaml-entries.ts'

export const SERVER_NAME = 'handshake'

/** Edits the object at a key path in one file format, and no other byte. A SyntaxError refuses the file. */
export interface Entries {
  get(text: string, key: readonly string[]): unknown
  /** Creates the object if need be. Its other fields stay. */
  set(text: string, key: readonly string[], fields: Fields): string
  /** Like `Editor.remove`. */
  remove(text: string, key: readonly string[], original: string | undefined): string | undefined
}

const FORMATS: Record<ServerEntry['format'], Entries> = {
  json: jsonEntries('strict'),
  jsonc: jsonEntries('lenient'),
  toml: tomlEntries,
  yaml: yamlEntries,
}

/** Agents give a server a reduced environment, so all that it needs is an argument. */
export function serverArgv(handshake: readonly string[], agent: string, home: string): string[] {
  return [...handshake, 'mcp', '--agent', agent, '--home', home]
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

/** Whether some Handshake wrote this entry, wherever it and Node were then. */
function isOurs(entry: unknown): entry is Record<string, unknown> {
  if (!isObject(entry)) return false
  const [, program, command, agentOption, , homeOption] = [entry.command, entry.args].flat()
  return /\/handshake\.js$/.test(String(program)) && `${command} ${agentOption} ${homeOption}` === 'mcp --agent --home'
}
