import { expect, test } from 'vitest'
import { pageActions } from '../../packages/daemon/src/api/operations/page-actions.ts'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { sandbox } from '../support/sandbox.ts'

async function signIn(box) {
  const { url } = await box.json(['ui'])
  const ask = (path, { method, body, ...headers } = {}) =>
    fetch(new URL(path, url), { method, body, headers, redirect: 'manual' })
  const { headers } = await ask(url)
  const cookie = { cookie: headers.get('set-cookie').split(';')[0] }
  const key = { 'x-handshake-key': headers.get('location').split('#key=')[1] }
  return { url, ask, cookie, key, status: async (...request) => (await ask(...request)).status }
}

test('a link signs in once, and a used one leads on only a browser that is signed in, with no new secret', async () => {
  const { url, ask, cookie, status } = await signIn(sandbox())
  expect([await status(url), await status('/'), await status('/assets/app.js')]).toEqual([401, 401, 401])
  const { headers } = await ask(url, cookie)
  expect([headers.get('location'), headers.get('set-cookie')]).toEqual(['/', null])
  expect([await status('/', cookie), await status('/assets/..%2Fdaemon.cjs', cookie)]).toEqual([200, 404])
})

test('no route reads or acts for the cookie alone or the key alone, and both open only what the page needs', async () => {
  const box = sandbox()
  const { cookie, key, status } = await signIn(box)
  const { paths } = await (await box.http('/api/v1/openapi.json')).json()
  delete paths['/health']
  const routes = Object.entries({
    ...paths,
    '/mcp': { get: {} },
    '/ingest': { post: {} },
    '/hooks/codex': { post: {} },
  })
  async function opened(headers) {
    const passed = []
    for (const [path, { post }] of routes) {
      // A list is no operation's input, so whatever gets past the guard changes nothing.
      const request = post ? { method: 'POST', body: '[]', ...headers } : headers
      if (![401, 403].includes(await status(path, request))) passed.push(path)
    }
    return passed
  }

  expect(await opened({ ...cookie, 'sec-fetch-site': 'same-origin' })).toEqual([])
  expect(await opened({ ...cookie, 'x-handshake-key': cookie.cookie.split('=')[1] })).toEqual([])
  expect(await opened(key)).toEqual([])
  expect(await opened({ ...cookie, ...key, 'sec-fetch-site': 'same-site' })).toEqual([])
  const readable = Object.keys(paths).filter((path) => paths[path].get)
  expect((await opened({ ...cookie, ...key })).sort()).toEqual(
    [...readable, ...pageActions.map((name) => `/api/v1/${name}`)].sort(),
  )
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
