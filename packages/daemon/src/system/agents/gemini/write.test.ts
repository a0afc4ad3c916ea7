import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { memoryStore } from '../../../../../../tests/support/saved.ts'
import { textOf } from '../../../model/message.ts'
import type { Host } from '../agent.ts'
import { gemini } from './index.ts'

const cwd = '/home/dev/My App'

function hostWith(files: Record<string, string> = {}): Host {
  const home = mkdtempSync(join(tmpdir(), 'gemini-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  for (const [name, content] of Object.entries(files)) {
    const path = join(home, '.gemini', name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
  }
  return { env: { GEMINI_CLI_HOME: home }, cwd, executable: 'gemini', run: async () => '', warn() {} }
}

async function restore(host: Host, text = 'go') {
  const id = await gemini.writer.write(
    {
      title: 'Login',
      history: [
        { role: 'user', parts: [{ type: 'text', text }] },
        { role: 'assistant', text: 'Done', calls: [] },
      ],
    },
    host,
  )
  const source = gemini.transcripts.find(host.env, id)
  if (!source) throw new Error('The session was not written')
  return source
}

test.each([
  ['my-app', {}],
  ['my-app-1', { 'tmp/my-app/.project_root': '/other/my-app' }],
  ['my-app-1', { 'history/my-app/.project_root': '/other/my-app' }],
  ['my-app-1', { 'projects.json': '{"projects":{"/other/my-app":"my-app"}}' }],
  ['named', { 'projects.json': JSON.stringify({ projects: { [cwd]: 'named' } }) }],
  ['marked', { 'tmp/marked/.project_root': cwd }],
])('a session goes into the project folder %s, given %j', async (slug, files) => {
  expect((await restore(hostWith(files))).path).toContain(`/.gemini/tmp/${slug}/chats/session-`)
})

test.each(['/etc/hosts is wrong', ' ? why'])('the prompt "%s" does not pass for a command', async (text) => {
  const source = await restore(hostWith(), text)
  expect(readFileSync(source.path, 'utf8')).toContain(`"content":[{"text":"\u200b${text}"}]`)
  expect((await memoryStore().save(gemini, source)).messages.map(textOf)).toEqual([text, 'Done'])
})

test('a session is put back as it was, with a new date so that Gemini does not expire it again', async () => {
  const host = hostWith()
  const source = await restore(host)
  const original = readFileSync(source.path, 'utf8')
  const batches: Buffer[] = []
  for await (const { lines } of gemini.transcripts.pull(source, undefined)) batches.push(lines)
  rmSync(source.path)

  await gemini.writer.putBack([{ source, batches: () => batches, files: () => [] }], host)
  expect(readFileSync(source.path, 'utf8').replace(original, '')).toMatch(/^\{"\$set":\{"lastUpdated":"[^"]+"\}\}\n$/)
})
