import { expect, test } from 'vitest'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { sandbox } from '../support/sandbox.ts'

test('a link signs in once, for reading only and from the page alone', async () => {
  const { url } = await sandbox().json(['ui'])
  const open = () => fetch(url, { redirect: 'manual' })
  const cookie = (await open()).headers.get('set-cookie').split(';')[0]
  expect((await open()).status).toBe(401)

  const status = async (path, { method, ...headers } = {}) =>
    (await fetch(new URL(path, url), { method, headers })).status
  expect(await status('/api/v1/sessions', { cookie })).toBe(200)
  expect(await status('/api/v1/sessions', { cookie, 'sec-fetch-site': 'same-site' })).toBe(401)
  expect(await status('/api/v1/page-link', { cookie, method: 'POST' })).toBe(401)
  expect(await status('/assets/..%2Fdaemon.cjs', { cookie })).toBe(404)
  expect([await status('/'), await status('/assets/app.js')]).toEqual([401, 401])
})

test('the OpenAPI document describes each route by its own schema', async () => {
  const { paths } = await (await sandbox().http('/api/v1/openapi.json')).json()
  expect(paths['/api/v1/search'].get.parameters).toContainEqual(
    expect.objectContaining({ name: 'query', required: true }),
  )
  expect(paths['/api/v1/restore'].post.requestBody.content['application/json'].schema.required).toEqual(['agent'])
})

test('messages page backwards from the end', async () => {
  const box = sandbox()
  const transcript = claudeTranscript(box.home, box.project)
  for (const n of [1, 2, 3]) transcript.turn(`p${n}`, `r${n}`)
  const page = async (query) => (await box.http(`/api/v1/messages?session=${transcript.id}&limit=4&${query}`)).json()
  const last = await page('last=true')
  expect([wordsOf(last.messages), last.next]).toEqual([['p2', 'r2', 'p3', 'r3'], null])
  const first = await page(`before=${last.previous}`)
  expect([wordsOf(first.messages), first.previous, first.next]).toEqual([['p1', 'r1'], null, first.messages[1].id])
})
