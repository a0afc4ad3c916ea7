import { shellCommand } from '@handshake/core/shell'
import { uniqueBy } from '@handshake/core/unique'
import { SERVER_NAME } from '@handshake/hooks/install/server-entry'
import type { CarriedGuidance } from '../model/guidance.ts'
import { code } from '../model/markdown.ts'
import { type Message, partsOf, type ToolCall, textOf } from '../model/message.ts'
import { oneLine } from '../model/text.ts'
import type { Agent } from '../system/agents/agent.ts'
import { BLANK, type Equipped, type Server, type Skill } from '../system/agents/equipment.ts'
import { couldBeName } from '../system/redact/names.ts'
import { redact, secretsIn } from '../system/redact/redact.ts'
import { mixesLettersAndDigits } from '../system/redact/shapes.ts'

/** Handshake's own, which `setup` gives every agent in the way that suits it. */
const OWN = [SERVER_NAME, 'handoff']
const NAMES_IN_NOTE = 8
const SECRET_OPTION = /key|token|secret|pass|pwd|auth|bearer|cookie|credential|header|\b(pat|pw)$|^-[Hekp]$|^--env$/i
const VARIABLE = /^[A-Z][A-Z\d_]*$/
/** A script, JSON or a connection string, any part of which may be a secret. */
const COMPOUND = /[\s;{"']/
const PATH_WITH_SPACES = /^(~?\/|[A-Z]:\\)(?!.* -)[\p{L}\d /\\._-]*$/u
/** Keys hide in arguments and in the paths of URLs, where no pattern knows them. */
const OPAQUE = /(?=[\w+=-]*\d)(?=[\w+=-]*[a-z])[a-z\d+=_]{20,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi
const MIXED_CASE = /(?<![\w-])(?=[\w-]*\d)(?=[\w-]*[a-z])(?=[\w-]*[A-Z])[\w-]{20,}/g

export interface MissingTool {
  name: string
  /** In this conversation. */
  used: boolean
  /** The shell command that adds it, with blanks for its secrets. Null where there is none. */
  command: string | null
}

/** What the earlier agents had and the next one lacks, with those that were used first. */
export interface MissingTools {
  servers: MissingTool[]
  skills: MissingTool[]
}

export interface Change {
  sources: readonly Equipped[]
  target: Equipped
  agent: Agent
  /** Whether the target has worked on this thread, and so may be the one whose plugins served its calls. */
  returns: boolean
  messages: readonly Message[]
}

export function missingTools({ sources, target, agent, returns, messages }: Change): MissingTools {
  const calls = partsOf(messages, 'tool_call')
  const called = [...new Set(calls.map(({ name }) => name))]
  // A plugin's or a connector's server is in no settings file.
  const unlisted = returns ? [] : called.flatMap((name) => /^mcp__(.+?)__/.exec(name)?.[1] ?? [])
  const servers = [...unlisted.map((name) => ({ name })), ...sources.flatMap(({ servers }) => servers)]
  const skills = lacking(
    sources.flatMap(({ skills }) => skills),
    target.skills,
  )
  const mentions = skills.length > 0 ? skillMentions(messages, calls) : new Set()
  return {
    servers: usedFirst(
      lacking(servers, target.servers).map((server) => ({
        name: server.name,
        used: called.some((name) =>
          keyOf(name)
            .replace(/^mcp_/, '')
            .startsWith(`${keyOf(server.name)}_`),
        ),
        command: serverCommand(agent, server),
      })),
    ),
    skills: usedFirst(
      skills.map((skill) => ({
        name: skill.name,
        used: mentions.has(skill.name),
        command: skillCommand(target, skill),
      })),
    ),
  }
}

/** What the next model is told, so that it does not call what is gone. Empty if nothing is. A skill whose text is carried still applies. */
export function goneTools(
  { servers, skills }: MissingTools = { servers: [], skills: [] },
  guidance: readonly CarriedGuidance[] = [],
): string {
  const given = guidance.flatMap(({ kind, name, carried }) => (kind === 'skill' && carried !== 'no' ? name : []))
  const absent = skills.filter(({ name }) => !given.includes(name))
  const list = (kind: string, tools: readonly MissingTool[]): string[] => {
    const names = tools.slice(0, NAMES_IN_NOTE).map(({ name }) => code(oneLine(name, 40)))
    const more = tools.length > names.length ? ` and ${tools.length - names.length} more` : ''
    return names.length > 0 ? [`${kind} ${names.join(', ')}${more}`] : []
  }
  const gone = [...list('the tools of the MCP servers', servers), ...list('the skills', absent)]
  return gone.length > 0 ? `Not available here: ${gone.join('; ')}. Work without them, or tell the user.` : ''
}

/** Agents turn the odd characters of a name into underscores. */
function keyOf(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]+/g, '_')
}

function lacking<Tool extends { name: string }>(had: readonly Tool[], has: readonly { name: string }[]): Tool[] {
  const present = new Set([...OWN, ...has.map(({ name }) => keyOf(name))])
  const keyed = had.map((tool) => ({ key: keyOf(tool.name), tool })).filter(({ key }) => !present.has(key))
  return uniqueBy('key', keyed).map(({ tool }) => tool)
}

function usedFirst(tools: MissingTool[]): MissingTool[] {
  return tools.sort((a, b) => Number(b.used) - Number(a.used) || (a.name < b.name ? -1 : 1))
}

/** A skill is called by a tool, typed as a command, or read as a file. */
function skillMentions(messages: readonly Message[], calls: readonly ToolCall[]): Set<string> {
  const typed = messages.filter(({ role }) => role === 'user').map(textOf)
  const found = (text: string, pattern: RegExp): string[] =>
    [...text.matchAll(pattern)].flatMap(([, name]) => name ?? [])
  return new Set([
    ...typed.flatMap((text) => found(text, /(?:^\/(?:skill:)?|(?<=^|\s)\$)([\w-]+)/g)),
    ...calls.flatMap(({ name, input }) =>
      found(
        JSON.stringify(input) ?? '',
        /skill/i.test(name) ? /"(?:skill|name|id)":"([^"]+)"/g : /\/([\w.-]+)\/SKILL\.md/g,
      ),
    ),
  ])
}

export function serverCommand({ executable, equipment }: Agent, server: Server | { name: string }): string | null {
  if (!equipment.addServer || !('url' in server || 'command' in server)) return null
  const safe: Server =
    'url' in server ? { ...server, url: blanked(server.url) } : { ...server, command: blankedCommand(server.command) }
  return shellCommand([executable, ...equipment.addServer(safe)])
}

function blankedCommand(words: readonly string[]): string[] {
  const hidden = [...secretsIn(words.join(' ')).keys()]
  return words.map((word, at) => {
    const shown = blankedArgument(word, words[at - 1])
    const isSecret =
      shown.includes('[REDACTED:') ||
      hidden.some((secret) => shown.includes(secret)) ||
      (at > 0 && isPasswordLike(shown))
    return isSecret ? BLANK : shown
  })
}

/** A word that no package, path, host, option or version looks like: `x7Kp2mQz`, `hunter22`, `Winter!`. */
function isPasswordLike(word: string): boolean {
  if (
    word.length < 6 ||
    word.includes(BLANK) ||
    /^[-@.~$]|[/\\=]|[@:](?:v?[\d^~]|latest)|\.[a-z]{2,}(?::\d+)?$/.test(word)
  )
    return false
  if (/^(?:python|node|sqlite|postgres|mysql)[\d.]+$/.test(word)) return false
  return /[!#%^&+]|\w[@$]/.test(word) || (mixesLettersAndDigits(word) && (!/[-_.]/.test(word) || !couldBeName(word)))
}

function blankedArgument(word: string, previous = ''): string {
  const [, name, value = ''] = /^([\w.-]+)=(.*)$/s.exec(word) ?? []
  if (/^-[\w-]+$/.test(previous) && SECRET_OPTION.test(previous) && !word.startsWith('--'))
    return name && VARIABLE.test(name) && /[^=]/.test(value) ? `${name}=${BLANK}` : BLANK
  if (name && /[^=]/.test(value))
    return `${blanked(name)}=${SECRET_OPTION.test(name) || VARIABLE.test(name) ? BLANK : blankedArgument(value)}`
  return COMPOUND.test(word) && !PATH_WITH_SPACES.test(word) ? BLANK : blanked(word)
}

/** Without a URL's password, query values and fragment, and anything that is or looks like a key. */
function blanked(text: string): string {
  const plain = text
    .replace(/(?<=:\/\/)[^\s?]*(?=@)/, BLANK)
    .replace(/([?&](?:[\w.-]+=(?=[^=]))?|#)[^&#\s]+/g, `$1${BLANK}`)
  return redact(plain.replace(MIXED_CASE, BLANK).replace(OPAQUE, BLANK)).value
}

function skillCommand(target: Equipped, skill: Skill): string | null {
  const folder = target.folderFor(skill)
  return folder
    ? `${shellCommand(['mkdir', '-p', folder])} && ${shellCommand(['cp', '-RL', skill.folder, folder])}`
    : null
}
