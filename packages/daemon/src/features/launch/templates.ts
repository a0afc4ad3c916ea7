import { realpathSync } from 'node:fs'
import { join, normalize } from 'node:path'
import { HandshakeError, unlessMissing } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import { z } from 'zod'
import { Argument, Name, Variables } from '../../model/config/launch-settings.ts'
import { modeNames } from '../../model/modes.ts'
import { worktreeRoot } from '../../system/git/project.ts'
import { brokenFiles, type Definition, readDefinitions } from './definitions.ts'

/** A path or a glob, from the repository's root. */
const Pattern = Argument.trim()
  .refine(
    (text) => !/^[/~]|(^|\/)\.\.(\/|$)/.test(text),
    'expected a path inside the repository, without .., ~ or a leading /',
  )
  .refine(
    (text) => !/^!|\{.*,.*\}|\\[\w.]/.test(text),
    'expected a path with / between folders; ! and {a,b} are not supported',
  )
  .transform((text) => normalize(text).replace(/\/$/, ''))
  .refine((text) => text !== '.', 'expected a file, a folder or a glob')

const Fields = z.strictObject({
  name: Name.optional(),
  description: z.string().optional(),
  extends: Name.optional(),
  tool: Name.optional(),
  mode: z.enum(modeNames).optional(),
  tags: z.array(Name).default([]),
  mcp: z.array(Name).default([]),
  env: Variables.default({}),
  copy: z.array(Pattern).default([]),
  // TOML keeps a file's CRLF inside a text of several lines, and a shell would take the CR for part of a word.
  prepare: Argument.transform((text) => text.replaceAll('\r\n', '\n').trim()).optional(),
})
type Fields = z.infer<typeof Fields>

const Document = z.strictObject({ template: Fields }).transform(({ template }) => template)

export type TemplateFile = Definition<Fields> & { source: 'user' | 'project' }
export type SoundFile = TemplateFile & { value: Fields }

/** A template with all that it inherits. */
export interface Template {
  name: string
  description: string | null
  extends: string | null
  tool: string | null
  mode: string | null
  tags: string[]
  mcp: string[]
  env: Record<string, string>
  /** Patterns of ignored files to copy into a lane's worktree. */
  copy: string[]
  /** A shell command to run there before the agent. */
  prepare: string | null
}

/** The templates that apply in a directory, by name. A project's shadows the user's of the same name. */
export function templateFiles(home: Home, directory: string | undefined): TemplateFile[] {
  const read = (folder: string, source: TemplateFile['source']): TemplateFile[] =>
    readDefinitions(folder, 'template', Document).map((definition) => ({ ...definition, source }))
  const folder = directory && join(worktreeRoot(directory) ?? directory, '.handshake', 'templates')
  // In the user's home directory the two folders are one.
  const projects = folder && realPath(folder) !== realPath(home.templates) ? read(folder, 'project') : []
  const users = read(home.templates, 'user').filter(({ name }) => !projects.some((each) => each.name === name))
  return [...projects, ...users].sort((a, b) => a.name.localeCompare(b.name, 'en'))
}

/** `origin` says where the name was read. */
export function requireTemplateFile(files: readonly TemplateFile[], name: string, origin?: string): TemplateFile {
  const found = files.find((each) => each.name === name)
  if (found) return found
  throw new HandshakeError(
    'TEMPLATE_NOT_FOUND',
    `There is no template called "${name}"${origin ? ` (${origin})` : ''}.${brokenFiles(files)}`,
    '`handshake template ls` lists them.',
  )
}

/** A template's file and then its ancestors', nearest first. */
export function chainOf(files: readonly TemplateFile[], start: TemplateFile): SoundFile[] {
  const chain: SoundFile[] = []
  for (let current = start; ; ) {
    if ('fault' in current) throw invalidTemplate(current.file, current.fault)
    chain.push(current)
    const wanted = current.value.extends
    if (wanted === undefined) return chain
    const names = chain.map(({ name }) => name)
    if (names.includes(wanted)) {
      throw invalidTemplate(current.file, `template.extends: a cycle, ${[...names, wanted].join(' → ')}`)
    }
    const parent = files.find(({ name }) => name === wanted)
    if (!parent) throw invalidTemplate(current.file, `template.extends: there is no template called "${wanted}"`)
    current = parent
  }
}

export function inherit(name: string, chain: readonly SoundFile[]): Template {
  const layers = chain.map(({ value }) => value)
  const nearest = (key: 'description' | 'extends' | 'tool' | 'mode' | 'prepare'): string | null =>
    layers.find((layer) => layer[key] !== undefined)?.[key] ?? null
  const union = (key: 'tags' | 'mcp' | 'copy'): string[] => [...new Set(layers.flatMap((layer) => layer[key]))].sort()
  return {
    name,
    description: nearest('description'),
    extends: nearest('extends'),
    tool: nearest('tool'),
    mode: nearest('mode'),
    tags: union('tags'),
    mcp: union('mcp'),
    env: Object.fromEntries(layers.toReversed().flatMap(({ env }) => Object.entries(env))),
    copy: union('copy'),
    prepare: nearest('prepare') || null,
  }
}

export function invalidTemplate(file: string, fault: string, remedy = 'Correct the file.'): HandshakeError {
  return new HandshakeError('TEMPLATE_INVALID', `${file} is not valid: ${fault}`, remedy)
}

function realPath(path: string): string {
  return unlessMissing(() => realpathSync(path)) ?? path
}
