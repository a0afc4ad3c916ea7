import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import {
  basedOn,
  codexWorld,
  header,
  numbered,
  reply,
  said,
  threadId,
  user,
} from '../../../../../../tests/support/codex-rollouts.ts'
import { plantFixture } from '../../../../../../tests/support/fixtures.ts'
import { put } from '../../../../../../tests/support/scratch.ts'
import type { AnsweredCall, History } from '../../../model/history.ts'
import { type Action, type Image, partsOf } from '../../../model/message.ts'
import { codex } from './index.ts'
import { announce } from './picker.ts'
import { appendTitle } from './titles.ts'

const { writer, transcripts } = codex
const image: Image = { type: 'image', mediaType: 'image/png', data: 'aGk=' }

function machine() {
  const world = codexWorld()
  const run = vi.fn(async () => '')
  const host = { env: world.env, cwd: world.env.HOME, executable: join(world.env.HOME, 'codex'), run, warn: vi.fn() }
  const source = (id: string) => {
    const found = transcripts.find(world.env, id)
    if (!found) throw new Error(`No thread ${id}`)
    return found
  }
  return {
    ...world,
    host,
    source,
    async write(calls: AnsweredCall[] = []) {
      const history: History = [
        { role: 'user', parts: [{ type: 'text', text: 'Fix login' }, image] },
        { role: 'assistant', text: 'Looking.', calls },
        { role: 'assistant', text: 'Fixed.', calls: [] },
      ]
      const id = await writer.write({ title: 'Login', branch: 'main', history }, host)
      const lines = readFileSync(source(id).path, 'utf8').trim().split('\n')
      return { id, records: lines.map((line) => JSON.parse(line)) }
    },
    async copy(id: string) {
      const batches: Buffer[] = []
      for await (const { lines } of transcripts.pull(source(id), undefined)) batches.push(lines)
      return { source: source(id), batches: () => batches, files: () => [] }
    },
  }
}

function answered(action: Action | undefined, fields: Partial<AnsweredCall> = {}): AnsweredCall {
  return { id: 'c1', name: 'Foreign', input: { a: 1 }, action, output: 'out', isError: false, images: [], ...fields }
}

describe('a new session', () => {
  it('reads back with its title, branch, words and image', async () => {
    const { write, save, host } = machine()
    const { session, messages, skipped } = await save((await write()).id)
    expect(session).toMatchObject({ title: 'Login', branch: 'main', cwd: host.cwd, status: 'idle' })
    expect([said(messages), partsOf(messages, 'image'), skipped]).toEqual([
      ['Fix login', 'Looking.', 'Fixed.'],
      [image],
      [],
    ])
  })

  it.each<[Action | undefined, string, string]>([
    [{ kind: 'shell', command: 'npm test' }, 'exec_command', 'CommandExecution'],
    [{ kind: 'read', path: "/app/it's.ts" }, 'exec_command', 'CommandExecution'],
    [{ kind: 'write', path: 'a', content: 'one\n*** End Patch\n' }, 'apply_patch', 'FileChange'],
    [{ kind: 'write', path: 'a', content: 'no newline' }, 'apply_patch', 'FileChange'],
    [{ kind: 'edit', path: 'a', before: '@@ x\n', after: '' }, 'apply_patch', 'FileChange'],
    [
      { kind: 'patch', paths: ['a'], patch: '*** Begin Patch\n*** Delete File: a\n*** End Patch' },
      'apply_patch',
      'FileChange',
    ],
    [{ kind: 'todos', items: [{ text: 'No', status: 'cancelled' }] }, 'update_plan', 'McpToolCall'],
    [{ kind: 'subagent', task: 'Look' }, 'Foreign', 'McpToolCall'],
    [undefined, 'Foreign', 'McpToolCall'],
  ])('gives %j to the model as %s and to the screen as %s', async (action, name, shown) => {
    const { write, save } = machine()
    const { id, records } = await write([answered(action), answered(action, { id: 'c2', isError: true })])
    const items = records.flatMap(({ payload }) => (/^c\d/.test(payload.item?.id) ? payload.item : []))
    expect(items).toMatchObject([
      { type: shown, status: 'completed' },
      { type: shown, status: 'failed' },
    ])
    const { messages } = await save(id)
    expect(partsOf(messages, 'tool_call').map((call) => [call.name, call.action])).toEqual([
      [name, action],
      [name, action],
    ])
    expect(partsOf(messages, 'tool_result').map((result) => [result.output, result.isError])).toEqual([
      ['out', undefined],
      ['out', true],
    ])
  })

  it('carries an image that a tool returned', async () => {
    const { write, save } = machine()
    const { messages } = await save((await write([answered({ kind: 'read', path: 'a.png' }, { images: [image] })])).id)
    expect(partsOf(messages, 'tool_call')).toMatchObject([{ name: 'view_image' }])
    expect(partsOf(messages, 'tool_result')).toMatchObject([{ output: 'out', images: [image] }])
  })

  it.each([
    ['', 'openai'],
    ['model_provider = "azure"', 'azure'],
    ['model_provider = "azure"\nprofile = "home"\n[profiles.home]\nmodel_provider = "ollama"', 'ollama'],
    ['model_provider = "azure"\n[profiles.home]\nmodel_provider = "ollama"', 'azure'],
  ])('takes the provider from the settings %j', async (settings, provider) => {
    const { home, write } = machine()
    put(join(home, 'config.toml'), settings)
    expect((await write()).records[0].payload.model_provider).toBe(provider)
  })

  it('is not written when the settings cannot be read, and does not quote them', async () => {
    const { home, write } = machine()
    put(join(home, 'config.toml'), 'token = "secret')
    await expect(write()).rejects.toMatchObject({
      code: 'SETTINGS_INVALID',
      message: expect.not.stringContaining('secret'),
    })
    expect(existsSync(join(home, 'sessions'))).toBe(false)
  })
})

describe('the picker', () => {
  const server = (answer: string) => `#!/bin/sh
read -r line; echo '{"id":1,"result":{}}'
read -r line; read -r line; echo "$line" > request; echo 'noise'; echo '${answer}'
read -r line`

  it.each([
    [server('{"id":2,"result":{}}'), []],
    [server('{"id":2,"error":{"message":"unknown method"}}'), [[expect.stringContaining('unknown method')]]],
  ])('is told the title, and a refusal only warns', async (script, warnings) => {
    const { host } = machine()
    chmodSync(put(host.executable, script), 0o755)
    await announce('t', 'Login', { ...host, confirms: true })
    expect(JSON.parse(readFileSync(join(host.cwd, 'request'), 'utf8')).params).toEqual({ threadId: 't', name: 'Login' })
    expect(host.warn.mock.calls).toEqual(warnings)
  })

  it('only warns when Codex cannot be started', async () => {
    const { host } = machine()
    await announce('t', 'Login', { ...host, confirms: true })
    expect(host.warn).toHaveBeenCalledOnce()
  })
})

describe('putting back', () => {
  const [ID, FORK] = [threadId(1), threadId(2)]
  const base = numbered([header(ID), user('One'), reply('A')])
  const fork = numbered([header(FORK, basedOn(ID, base)), user('Two')], base.length)

  it('gives the same bytes and title, and overwrites nothing', async () => {
    const { env, home, copy, host, source } = machine()
    const { nativeId, path } = plantFixture(env.HOME, 'codex', 'tools')
    appendTitle(home, nativeId, 'Named')
    const [bytes, saved] = [readFileSync(path, 'utf8'), await copy(nativeId)]
    rmSync(home, { recursive: true })
    await writer.putBack?.([saved], host)
    expect(readFileSync(path, 'utf8')).toBe(bytes)
    expect(source(nativeId).stamp).toContain('Named')
    put(path, 'newer')
    await writer.putBack?.([saved], host)
    expect(readFileSync(path, 'utf8')).toBe('newer')
  })

  it('gives a fork its own bytes while its base is there', async () => {
    const { plant, copy, host } = machine()
    plant(ID, base)
    const path = plant(FORK, fork)
    const [bytes, saved] = [readFileSync(path, 'utf8'), await copy(FORK)]
    rmSync(path)
    await writer.putBack?.([saved], host)
    expect(readFileSync(path, 'utf8')).toBe(bytes)
  })

  it('makes one file of a fork whose base is gone, with one header and the same keys', async () => {
    const { home, plant, copy, host, save } = machine()
    plant(ID, base)
    const path = plant(FORK, fork)
    const [before, saved] = [await save(FORK), await copy(FORK)]
    rmSync(home, { recursive: true })
    await writer.putBack?.([saved], host)
    expect(
      readFileSync(path, 'utf8')
        .match(/session_meta|history_base|"ordinal":\d|One/g)
        ?.join(),
    ).toBe('session_meta,"ordinal":0,One,"ordinal":1,"ordinal":2,"ordinal":3,"ordinal":4')
    expect((await save(FORK)).messages).toEqual(before.messages)
  })

  it('has Codex unarchive a thread, and only an archived one', async () => {
    const { plant, copy, host, source } = machine()
    plant(FORK, fork)
    await writer.prepare?.(source(FORK), host)
    const path = plant(ID, base, 'archived_sessions')
    const saved = await copy(ID)
    rmSync(path)
    await writer.putBack?.([saved], host)
    expect(existsSync(path)).toBe(true)
    expect(host.run.mock.calls).toEqual([[['unarchive', ID]]])
  })
})
