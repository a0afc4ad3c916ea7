import { request } from 'node:http'
import { expect, test } from 'vitest'
import { readToken } from '../../packages/core/src/daemon-process.ts'
import { locateHome } from '../../packages/core/src/home.ts'
import { MAX_VALUES } from '../../packages/daemon/src/model/json.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { PATIENT_HOOK } from '../support/hook-timing.ts'
import { eventually, sandbox } from '../support/sandbox.ts'

const DEEP = `${'['.repeat(100_000)}${']'.repeat(100_000)}`
const posting = (json) =>
  `{"agent":"tool","session":{"id":1},"messages":[{"id":1,"role":"user","content":[{"text":"hi","more":${json}}]}]}`

test('a body that is too long, too deep or too crowded is refused with the cause, and nothing is saved', async () => {
  const box = sandbox()
  const { url } = await box.json(['daemon', 'start'])
  const authorization = `Bearer ${readToken(locateHome(box.env))}`
  const post = (path, body, length = body.length) =>
    new Promise((resolve, reject) => {
      const headers = { authorization, 'content-type': 'application/json', 'content-length': length }
      request(url + path, { method: 'POST', headers }, async (response) =>
        resolve({ status: response.statusCode, ...JSON.parse((await response.toArray()).join('')).error }),
      )
        .on('error', reject)
        .write(body)
    })
  const refusal = (cause) => ({ status: 413, code: 'TOO_LARGE', message: expect.stringContaining(cause) })

  for (const path of ['/ingest', '/mcp', '/api/v1/checkpoint']) {
    // The answer comes though the body never does.
    expect(await post(path, '{', 64 * 2 ** 20 + 1)).toMatchObject(refusal('64 MB'))
    expect(await post(path, posting(DEEP))).toMatchObject(refusal('100 levels'))
    expect(await post(path, posting(`[${'0,'.repeat(MAX_VALUES)}0]`))).toMatchObject(refusal('values'))
  }
  expect(await box.json(['list'])).toEqual([])
  expect(await post('/ingest', posting('[[]]'))).toEqual({ status: 200 })
})

test.each(['posted', 'spooled'])('a %s hook is heard however deep the tool input that it quotes', async (road) => {
  const box = sandbox()
  const transcript = claudeTranscript(box.home, box.project)
  transcript.turn('go', 'done')
  await box.json(['sync'])
  if (road === 'spooled') await box.json(['daemon', 'stop'])
  const input = transcript.hook('PermissionRequest', { tool_name: 'Tool', tool_input: 0 }).replace(':0}', `:${DEEP}}`)
  await box.run(['hook', 'claude'], { input, env: PATIENT_HOOK })
  // Otherwise `list` starts a second daemon, and the slower of the two may outlive the test.
  await eventually(() => expect(box.daemon()).toBeDefined())
  expect(await box.json(['list'])).toMatchObject([{ status: 'waiting' }])
})
