// What a program can see of Handshake, as lines that two releases can be compared by.
import { join } from 'node:path'
import { expect } from 'vitest'
import { commands } from '../../packages/cli/src/program.ts'
import { createProgram } from '../../packages/cli/src/run.ts'
import { claudeTranscript } from './claude-transcript.ts'
import { overStdio } from './mcp-client.ts'
import type { Sandbox } from './sandbox.ts'
import { put } from './scratch.ts'

const SESSION = '11111111-1111-4111-8111-111111111111'

/** In this order, so that each has something to show. */
const TOOL_CALLS = [
  ['checkpoint_session', { session_id: SESSION, title: 'Halfway', summary: 'Login works', decisions: 'Use JWT' }],
  ['checkpoint_session', { session_id: SESSION, topic: 'auth', objective: 'Move to JWT', pending: 'Rotate keys' }],
  ['session_save_handoff', { last_summary: 'Login works', open_todos: ['Refresh'], key_context: 'JWT' }],
  ['session_save_handoff', { key_context: 'JWT, rotated' }],
  ['session_save_handoff', { open_todos: ['Logout'], expected_version: 1 }],
  ['session_save_ledger', { summary: 'Fixed login', todos: ['Refresh'] }],
  ['session_load_context', {}],
  ['append_journal', { session: SESSION, entry: 'Reviewed' }],
  ['read_journal', { session: SESSION }],
  ['list_sessions', {}],
  ['generate_brief', {}],
  ['restore_session', {}],
  ['read_session', { limit: 1 }],
  ['search_session', { query: 'login' }],
  ['search_all_sessions', { query: 'login' }],
  ['list_worktree_files', { session: SESSION }],
  ['read_worktree_file', { session: SESSION, path: 'login.js' }],
  ['resume_handoff', {}],
  ['archive_handoff', { topic: 'auth' }],
  ['mark_complete', { session: SESSION, summary: 'Done' }],
] as const

const COMMANDS =
  `sync; list; show; search login; handoff; handoff --save; handoff-ls; checkpoint --title Later; log; diff; status
  restore --agent codex --dry-run; export -o ../one.handshake; import ../one.handshake; rewind Halfway --dry-run
  backup ../copy.db; daemon status; setup --dry-run; restore --agent codex`.split(/[;\n] */)

const ROUTES = [
  'sessions',
  'session',
  'messages',
  'lineage',
  'overview',
  'context',
  'context-history',
  'journal',
  'modes',
  'remote',
  'agents',
  'import',
  'revision',
]

/** A line for each place in a value, with the type of what is there. A null says nothing of the type. */
function shapeOf(value: unknown, path: string): string[] {
  if (Array.isArray(value)) return [`${path} array`, ...value.flatMap((item) => shapeOf(item, `${path}[]`))]
  if (value === null) return [path]
  if (typeof value !== 'object') return [path, `${path} ${typeof value}`]
  return [path, ...Object.entries(value).flatMap(([key, item]) => shapeOf(item, `${path}.${key}`))]
}

function flagsOf(command, name: string): string[] {
  const flags = command.options.flatMap(({ short, long }) => [short, long]).filter(Boolean)
  return [
    name,
    ...flags.map((flag) => `${name} ${flag}`),
    ...command.commands.flatMap((each) => flagsOf(each, `${name} ${each.name()}`)),
  ]
}

function inputsOf(name: string, { properties = {}, required = [] }): string[] {
  const optional = Object.keys(properties).filter((field) => !required.includes(field))
  return [`${name} requires ${required}`, ...optional.map((field) => `${name} takes ${field}`)]
}

export async function interfaceOf(box: Sandbox): Promise<string[]> {
  box.program('codex')
  put(join(box.project, 'login.js'), 'old\n')
  box.git('add', '.')
  box.git('commit', '-qm', 'Start')
  // An hour ago, so that no automatic checkpoint races with those that are asked for.
  let clock = Date.now() - 3_600_000
  const transcript = claudeTranscript(box.home, box.project, { id: SESSION, at: () => clock++ })
  transcript.prompt('Fix login')
  transcript.tool('Bash', { command: 'npm test' }, 'failed', true)
  transcript.reply('The login is fixed.')
  put(join(box.project, 'login.js'), 'new\n')

  const lines = flagsOf(createProgram(commands, {}), 'handshake')
  const { client, call } = await overStdio(box)
  for (const { name, inputSchema } of (await client.listTools()).tools) lines.push(...inputsOf(name, inputSchema))
  for (const [name, values] of TOOL_CALLS) {
    const { data, isError, text } = await call(name, values)
    expect(isError, text).toBeUndefined()
    lines.push(...shapeOf(data, name))
  }

  const { paths } = await (await box.http('/openapi.json')).json()
  for (const [path, { get, post }] of Object.entries(paths)) {
    const schema = post?.requestBody?.content['application/json'].schema ?? {
      properties: Object.fromEntries((get?.parameters ?? []).map(({ name }) => [name, {}])),
      required: (get?.parameters ?? []).flatMap(({ name, required }) => (required ? name : [])),
    }
    lines.push(...inputsOf(`${get ? 'GET' : 'POST'} ${path}`, schema))
  }
  for (const route of ROUTES) {
    const response = await box.http(`/api/v1/${route}?${new URLSearchParams({ cwd: box.project })}`)
    expect(response.status, route).toBe(200)
    lines.push(...shapeOf(await response.json(), `/${route}`))
  }

  put(join(box.project, 'later.txt'), 'since\n')
  for (const command of COMMANDS) lines.push(...shapeOf(await box.json(command.split(' ')), `(${command})`))
  return [...new Set(lines)].sort()
}
