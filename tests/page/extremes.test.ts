import { rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { eventually } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { open } from './look.ts'
import { setScene } from './scene.ts'
import { claudeSession } from './stories.ts'
import { pageTests } from './visit.ts'

// The home starts empty, and the last test stops its daemon.
const { test, visit } = pageTests(async () => {
  const scene = setScene()
  rmSync(join(scene.home, '.claude'), { recursive: true })
  await scene.run('sync')
  return scene
})

test('an empty home, an empty search and a missing session each say so', async () => {
  const { page } = await visit()
  await page.getByRole('heading', { name: 'No sessions yet' }).waitFor()
  await page.getByRole('searchbox').fill('nothing')
  await page.getByRole('heading', { name: 'Nothing matches' }).waitFor()
  await open(page, '#/session/missing')
  expect(await page.getByRole('alert').innerText()).toContain('No session matches')
})

test('a slow answer shows as loading, and a failed one can be tried again', async () => {
  const { page } = await visit()
  await page.getByRole('searchbox').waitFor()
  // With its clock stopped, the page does not try again by itself.
  await page.clock.install({ time: 0 })
  await page.clock.pauseAt(60_000)
  const asked = new Promise((resolve) => page.route('**/api/v1/search?*', resolve, { times: 1 }))
  await page.getByRole('searchbox').fill('anything')
  await page.keyboard.press('Enter')
  const route = await asked
  await page.getByRole('status', { name: 'Loading' }).waitFor()
  await route.fulfill({ status: 500, json: { error: { message: 'The disk is full.', remedy: 'Free some.' } } })
  expect(await page.getByRole('alert').innerText()).toMatch(/The disk is full.*Free some/s)
  await page.getByRole('button', { name: 'Try again' }).click()
  await page.getByRole('heading', { name: 'Nothing matches' }).waitFor()
})

test('a hostile transcript runs nothing and loads nothing, with the policy or without', async () => {
  const heard = []
  const server = createServer((request, response) => response.end(String(heard.push(request.url))))
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void server.close())
  const remote = `http://127.0.0.1:${server.address().port}`
  const svg = btoa(`<svg xmlns="http://www.w3.org/2000/svg" onload="ran=1"><image href="${remote}/svg"/></svg>`)
  const tag = `<img src="${remote}/tag" onerror="ran=1">`
  const hostile = [
    `trap ${tag} <script>ran=1</script>`,
    `<svg onload="ran=1"></svg><iframe src="${remote}/frame"></iframe><style>@import "${remote}/css";</style>`,
    `[one](javascript:ran=1) [two](JaVa&#x53;cript:ran=1) <javascript:ran=1> [three](data:text/html,x) [four](/health)`,
    `![remote](${remote}/image) ![drawn](data:image/svg+xml;base64,${svg}) ![relative](/health)`,
    `\`\`\`"><script>ran=1</script>\n${tag}\n\`\`\``,
    `\`\`\`html\n</code></pre>${tag}\n\`\`\``,
  ].join('\n\n')

  const { page, scene } = await visit({ bypassCSP: true })
  const session = claudeSession(scene, '<img src=x onerror=ran=1>', tag, 1)
  session.prompt([
    { type: 'text', text: hostile },
    { type: 'image', source: { type: 'base64', media_type: 'image/svg+xml', data: svg } },
    { type: 'image', source: { type: 'url', url: `${remote}/attached` } },
  ])
  session.tool(tag, { command: hostile }, hostile)
  session.reply(hostile)
  await scene.run('sync')
  await scene.api().post('checkpoint', { session: session.id, summary: hostile, decisions: [tag] })

  for (const [hash, region] of [
    ['#/', 'Sessions'],
    ['#/?q=trap', 'Search results'],
    [`#/session/${session.id}`, 'Conversation'],
    [`#/session/${session.id}/checkpoints`, 'Checkpoints'],
    [`#/session/${session.id}/brief`, 'Brief'],
  ]) {
    await open(page, hash)
    const view = page.getByRole('region', { name: region, exact: true })
    await view.getByText('onerror').first().waitFor()
    for (const summary of await view.locator('summary').all()) await summary.click()
    expect(await page.locator('body').locator('script, iframe, style, img, [onload], [onerror]').count(), hash).toBe(0)
    const links = await page.locator('a[href]').evaluateAll((all) => all.map((each) => each.getAttribute('href')))
    expect(links.filter((href) => !href.startsWith('#/') && !href.startsWith(remote))).toEqual([])
  }
  expect(await page.evaluate(() => window.ran)).toBeUndefined()

  // Were markup ever to get through, the policy alone must stop it.
  const guarded = (await visit()).page
  const refused = await guarded.evaluate(
    (markup) =>
      new Promise((resolve) => {
        const directives = new Set()
        document.addEventListener('securitypolicyviolation', ({ effectiveDirective }) => {
          if (directives.add(effectiveDirective).size === 2) resolve([...directives].sort())
        })
        document.body.insertAdjacentHTML('beforeend', markup)
      }),
    `<img src="data:," onerror="ran=1"><object data="${remote}/object"></object>`,
  )
  expect(refused).toEqual(['object-src', 'script-src-attr'])
  expect(heard).toEqual([])
})

test('a long conversation is drawn a page at a time, from its start, a search hit or its end', async () => {
  const { page, scene } = await visit()
  const session = claudeSession(scene, 'long', 'A long one', 1000)
  for (let n = 1; n <= 500; n++) session.turn(`question${n}`, `answer${n}`)
  await scene.run('sync')
  const message = (text) => page.getByRole('article').getByText(text, { exact: true })
  async function arrivesAt(text) {
    await eventually(async () => {
      const { y } = await message(text).boundingBox()
      expect(y > 0 && y < page.viewportSize().height, `${text} is at ${y}`).toBe(true)
    })
    expect(await page.getByRole('article').count()).toBeLessThan(200)
  }

  await open(page, `#/session/${session.id}`)
  await arrivesAt('question1')
  await page.keyboard.press('End')
  await message('answer60').waitFor()
  await page.getByRole('link', { name: 'Jump to latest' }).click()
  await arrivesAt('answer500')
  await page.getByRole('searchbox').fill('answer250')
  await page.locator('mark').click()
  await arrivesAt('answer250')
})

test('an agent that is in use but not being saved is marked, until it is saved again', async () => {
  const { page, scene } = await visit()
  const session = join(scene.home, '.pi/agent/sessions/app/new.log')
  put(session, '{"role":"assistant"}\n')
  await scene.api().post('sync', {})
  const warning = 'Pi is in use but not being saved.'
  expect(await page.getByRole('alert').innerText()).toBe(`${warning} Run handshake doctor to see why.`)
  await page.getByRole('navigation', { name: 'Filters' }).getByRole('img', { name: warning }).waitFor()
  rmSync(session)
  await scene.run('sync')
  await page.getByRole('alert').waitFor({ state: 'detached' })
})

test('the page says when the daemon has gone', async () => {
  const { page, scene } = await visit()
  await page.getByRole('heading', { name: 'All sessions' }).waitFor()
  await scene.run('daemon', 'stop')
  expect(await page.getByRole('alert').first().innerText()).toContain('not answering')
})
