import { createServer } from 'node:http'
import { expect, onTestFinished } from 'vitest'
import { setScene } from './scene.ts'
import { pageTests } from './visit.ts'

const { test, visit, stranger } = pageTests(async () => {
  const scene = setScene()
  await scene.run('sync')
  return scene
})

const sessions = (page) => page.getByRole('region', { name: 'Sessions' })

/** Another program's page, on another port of the daemon's host. It keeps the headers that it is sent. */
async function serveNeighbour() {
  const heard = []
  const server = createServer(({ headers }, response) => {
    heard.push(headers)
    response.setHeader('content-type', 'text/html').end('<title>Neighbour</title>')
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void server.close().closeAllConnections())
  return { origin: `http://127.0.0.1:${server.address().port}`, heard }
}

test('a link signs in one browser, which may open it again, and the token never reaches it', async () => {
  const { page, scene, requested } = await stranger()
  const link = await scene.link()
  for (const arrive of [() => page.goto(link), () => page.reload(), () => page.goto(link)]) {
    await arrive()
    await sessions(page).waitFor()
    expect(page.url()).toBe(`${scene.origin()}/`)
  }
  expect(JSON.stringify([requested, await page.context().storageState()])).not.toContain(scene.token())
  expect(await page.evaluate(() => document.cookie)).toBe('')

  const font = (tab) => tab.evaluate(() => getComputedStyle(document.body).fontFamily)
  const other = (await stranger()).page
  for (const url of [link, scene.origin()]) {
    expect((await other.goto(url)).status()).toBe(401)
    expect(await other.getByRole('figure').innerText()).toBe('handshake ui')
    expect(await font(other)).toBe(await font(page))
  }
})

test('another local page can neither read nor act, and nor can its server with the cookie that it is sent', async () => {
  const neighbour = await serveNeighbour()
  const { page, scene } = await visit({}, neighbour.origin)
  await sessions(page).waitFor()
  const [{ id, title }] = await scene.api().get('sessions', {})
  const titleNow = async () => (await scene.api().get('session', { session: id })).thread.title
  const [read, act] = ['sessions', 'rename'].map((name) => `${scene.origin()}/api/v1/${name}`)
  const body = JSON.stringify({ session: id, title: 'Renamed' })

  const tab = await page.context().newPage()
  await tab.goto(neighbour.origin)
  const seen = await tab.evaluate(
    async ({ read, act, body }) => {
      const ask = (url, options) =>
        fetch(url, { credentials: 'include', ...options }).then(
          (response) => response.text(),
          () => '',
        )
      const asked = ['cors', 'no-cors'].flatMap((mode) => [
        ask(read, { mode }),
        ask(act, { mode, method: 'POST', body }),
      ])
      return [...(await Promise.all(asked)), document.cookie, ...Object.values(localStorage)].join('')
    },
    { read, act, body },
  )
  expect(seen).toBe('')

  const answerTo = async (script) => {
    await tab.goto(neighbour.origin)
    const answer = tab.waitForResponse((response) => response.url().startsWith(scene.origin()))
    await tab.evaluate(script, { read, act, body, origin: scene.origin() })
    const status = (await answer).status()
    await tab.waitForURL((url) => url.origin === scene.origin())
    return status
  }
  expect(await answerTo(({ read }) => location.assign(read))).toBe(401)
  expect(await answerTo(({ origin }) => location.assign(`${origin}/#key=planted`))).toBe(401)
  const submit = ({ act, body }) => {
    const form = Object.assign(document.createElement('form'), { action: act, method: 'post', enctype: 'text/plain' })
    form.append(Object.assign(document.createElement('input'), { name: `${body.slice(0, -1)},"pad":"`, value: '"}' }))
    document.body.appendChild(form).submit()
  }
  expect(await answerTo(submit)).toBe(403)

  // A server can say anything in its own requests, such as that they come from the page.
  const [{ cookie }] = neighbour.heard
  expect(cookie).toMatch(/^handshake_/)
  const headers = { cookie, origin: scene.origin(), 'sec-fetch-site': 'same-origin' }
  expect((await fetch(read, { headers })).status).toBe(401)
  expect((await fetch(act, { headers, method: 'POST', body })).status).toBe(401)
  expect(await titleNow()).toBe(title)

  // The key is all that it lacked.
  const key = await page.evaluate(() => localStorage.getItem('key'))
  expect(JSON.stringify(neighbour.heard)).not.toContain(key)
  await fetch(act, { headers: { ...headers, 'x-handshake-key': key }, method: 'POST', body })
  expect(await titleNow()).toBe('Renamed')
})
