import { join } from 'node:path'
import { expect, test } from 'vitest'
import { put, scratchFolder } from '../../../../../../tests/support/scratch.ts'
import { listTools } from '../../../api/mcp/tool-listing.ts'
import { tools } from '../../../api/mcp/tools/index.ts'
import { extensionSource } from './extension.ts'
import { callerId, hint } from './hint.ts'

const ECHO = `process.stdin.on('data', (line) => console.log(JSON.stringify({ result: { content: [{ text: String(line) }] } })))`

async function load(hook, server, entries = []) {
  const path = join(scratchFolder(), 'extension.mjs')
  const extension = await import(put(path, extensionSource(path, { env: {}, hook, server, tools: listTools() })))
  const [handlers, offered] = [new Map(), new Map()]
  extension.default({
    on: (type, run) => handlers.set(type, run),
    registerTool: (tool) => offered.set(tool.name, tool),
  })
  const sessionManager = { getSessionId: () => 's1', getSessionFile: () => '/s1.jsonl', getEntries: () => entries }
  const context = { cwd: '/', sessionManager }
  return {
    offered,
    emit: (type) => handlers.get(type)({ type }, context),
    call: (name) => offered.get(name).execute('c1', {}, undefined, undefined, context),
  }
}

test('every tool is offered and events pass quietly when Handshake cannot be run', async () => {
  const { offered, emit, call } = await load(['/gone/node'], ['/gone/node'])
  expect([...offered.keys()]).toEqual(tools.map(({ name }) => `handshake_${name}`))
  for (const type of ['session_start', 'before_agent_start', 'agent_end', 'session_shutdown'])
    expect(await emit(type)).toBeUndefined()
  await expect(call('handshake_list_sessions')).rejects.toThrow('handshake doctor')
})

test('a call names its session', async () => {
  const { call } = await load([], [process.execPath, '-e', ECHO])
  const { params } = JSON.parse((await call('handshake_checkpoint_session')).content[0].text)
  expect([params.name, callerId({ meta: params._meta })]).toEqual(['checkpoint_session', 's1'])
})

test.for([
  { entries: [], isNew: true },
  { entries: [{ type: 'message' }], isNew: false },
])("a prompt gets its hook's answer, and the first also the start's (new: $isNew)", async ({ entries, isNew }) => {
  const { emit } = await load(['/bin/cat'], [], entries)
  emit('session_start')
  const told = async () =>
    (await emit('before_agent_start')).message.content.split('\n\n').map((text) => hint(JSON.parse(text)))
  expect(await told()).toMatchObject([{ nativeId: 's1', event: 'start', isNew }, { event: 'prompt' }])
  expect(await told()).toMatchObject([{ event: 'prompt' }])
})
