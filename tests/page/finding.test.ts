import { expect, onTestFinished } from 'vitest'
import { recordedDaemon } from '../../packages/core/src/daemon-process.ts'
import { locateHome } from '../../packages/core/src/home.ts'
import { eventually } from '../support/sandbox.ts'
import { cleanEnvironment } from '../support/scratch.ts'
import { open, region, shows } from './look.ts'
import { setScene } from './scene.ts'
import { claudeSession } from './stories.ts'
import { pageTests } from './visit.ts'

const PHONE = { viewport: { width: 320, height: 640 } }
const TASKS = Array.from({ length: 60 }, (_, n) => `Task ${n}`)
const lines = (count, text) => Array.from({ length: count }, (_, n) => `${text} ${n}\n`).join('')

const { test, visit } = pageTests(async () => {
  const scene = setScene()
  for (const [n, task] of TASKS.entries())
    claudeSession(scene, 'many', task, 2000 + n).turn(`Weigh walrus ${n}.`, 'Done.')
  const herd = claudeSession(scene, 'many', 'The herd', 5000)
  for (let n = 0; n < 8; n++) herd.turn(`Count the walruses on floe ${n}.`, 'Done.')

  const deep = claudeSession(scene, 'deep', 'Long answers', 1000)
  const prose = lines(30, '\nA paragraph about a card, number')
  deep.turn('Explain.', `${prose}\nWe were **charging** the Café's card, in 数据库 too.\n${prose}`)
  deep.turn('Show.', `${prose}\n\`\`\`js\n${'let a = 1; '.repeat(60)}return loadPagerConfig('<b>x</b>')\n\`\`\``)
  deep.turn('Cite.', `${prose}\nSee [this page](https://example.com/ocelot).`)
  deep.prompt(`${lines(2000, 'pasted line')}a lone narwhal\n${lines(2000, 'pasted line')}`)
  deep.tool('Bash', { command: 'make segfault' }, `${lines(4000, 'compiling unit')}\x1b[31msegfault\x1b[0m here`, true)
  deep.tool('Lookup', { note: `${lines(100, 'row')}axolotl` }, 'ok')
  deep.tool('Read', { file_path: `/srv/${'folder/'.repeat(40)}pangolin.txt` }, 'ok')
  const thinking = { type: 'thinking', thinking: `A lemur or an okapi?${prose}` }
  const content = [thinking, { type: 'text', text: 'It is a lemur.' }]
  deep.chain({ type: 'assistant', message: { id: 'msg_thought', role: 'assistant', content } })
  deep.reply(prose)
  await scene.run('sync')
  await scene.api().post('checkpoint', { session: deep.id, decisions: ['Leave the capybara be'] })
  return scene
})

const results = (page) => region(page, 'Search results').getByRole('link')
const status = (page) => page.getByRole('banner').getByRole('status')

/** Whether it is in the window with nothing over it. */
const isUncovered = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getClientRects()[0]
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2))
  })

async function comesBackTo(page, row, ways) {
  await row.evaluate((element) => element.scrollIntoView({ block: 'center' }))
  const { y } = await row.boundingBox()
  for (const goBack of ways) {
    await row.click()
    await region(page, 'Conversation').waitFor()
    await goBack()
    await eventually(async () => {
      expect(await row.evaluateAll(([element]) => element === document.activeElement)).toBe(true)
      expect(Math.abs((await row.boundingBox()).y - y)).toBeLessThan(2)
    })
  }
}

test('every way back to a long list finds the row, the scroll and the focus', async () => {
  const { page, scene } = await visit()
  await open(page, '#/?agent=claude-code')
  await page.getByRole('heading', { name: 'Claude Code' }).waitFor()
  const titles = region(page, 'Sessions').locator('strong')
  await titles.first().waitFor()
  expect(await titles.count()).toBe(50)

  // Newcomers push the row beyond what was read.
  await comesBackTo(page, page.locator('.row', { hasText: 'Task 20' }), [
    async () => {
      for (let n = 0; n < 30; n++) claudeSession(scene, 'many', 'Newcomer', 1500).turn('Go.', 'Gone.')
      await scene.api().post('sync', {})
      await page.goBack()
    },
  ])
  expect((await titles.allInnerTexts()).slice(32)).toEqual([...TASKS, 'The herd'])
  await comesBackTo(page, page.locator('.row', { hasText: 'Task 55' }), [
    () => page.goBack(),
    () => page.keyboard.press('Escape'),
    async () => {
      await page.getByRole('link', { name: 'Brief' }).click()
      await page.reload()
      await page.getByRole('link', { name: 'Sessions', exact: true }).click()
    },
    async () => {
      await page.keyboard.press('Escape')
      await page.goBack()
      await page.goForward()
      await page.reload()
    },
  ])
  expect(new URL(page.url()).hash).toBe('#/?agent=claude-code')

  await page.keyboard.press('Enter')
  await region(page, 'Conversation').waitFor()
  await scene.api().post('archive', { session: 'Task 55', archived: true })
  await page.goBack()
  await shows(page.locator('.row:focus'), /Task 5[46]/)
})

test('the way back from a late hit finds its group open, and a reload keeps the query', async () => {
  const { page } = await visit()
  await open(page, '#/?q=walrus')
  await results(page).first().waitFor()
  const expand = page.getByRole('button', { name: 'Show all its matches' })
  await eventually(async () => {
    await page.keyboard.press('End')
    expect(await expand.count()).toBe(1)
  })
  await expand.click()
  await comesBackTo(page, page.locator('.row', { hasText: 'floe 0' }), [
    () => page.goBack(),
    async () => {
      await page.reload()
      await page.getByRole('link', { name: 'Results' }).click()
    },
  ])
  expect(await page.getByRole('searchbox').inputValue()).toBe('walrus')
})

test('results follow what is saved, keep their order while in use, and Enter ranks them again', async () => {
  const { page, scene } = await visit()
  await page.getByRole('searchbox').fill('quokka')
  await page.getByRole('heading', { name: 'Nothing matches' }).waitFor()
  claudeSession(scene, 'zoo', 'First', 20).turn('Are the quokkas fed?', 'Yes.')
  await results(page).focus()

  claudeSession(scene, 'zoo', 'Second', 10).turn('One quokka is.', 'Good.')
  await shows(region(page, 'Search results'), /First.*Second/s)
  await shows(page.locator(':focus'), 'quokkas fed')
  await page.getByRole('searchbox').press('Enter')
  await shows(region(page, 'Search results'), /Second.*First/s)
})

test('a failure goes when its cause has, in a view that is otherwise read once', async () => {
  const { page, scene } = await visit()
  const href = await region(page, 'Sessions').getByRole('link').first().getAttribute('href')
  const error = { message: 'The disk is full.' }
  await page.route('**/api/v1/handoff?*', (route) => route.fulfill({ status: 500, json: { error } }))
  await open(page, `${href}/brief`)
  await shows(page.getByRole('alert'), error.message)
  await page.unrouteAll()
  claudeSession(scene, 'zoo', 'Room again', 10).turn('Go.', 'Gone.')
  await region(page, 'Brief').waitFor()
  expect(await page.getByRole('alert').count()).toBe(0)
})

test('a hit opens at its words, marked and in view, wherever they are', async () => {
  const { page } = await visit(PHONE)
  for (const [query, words, around] of [
    ['card charge', 'charging', 'charging'],
    ['CAFE 数据', '数据', 'Café'],
    ['"return loadPagerConfig"', 'loadPagerConfig', '<b>x</b>'],
    ['pager_config', 'PagerConfig', 'load'],
    ['ocelot', 'ocelot', 'this page'],
    ['"segfault here"', 'segfault here', 'unit 3999'],
    ['axolotl', 'axolotl', 'row 99'],
    ['pangolin', 'pangolin', '/srv/'],
    ['lemur', 'lemur', 'okapi'],
  ]) {
    await open(page, `#/?${new URLSearchParams({ q: query })}`)
    await results(page).filter({ hasText: words }).first().click()
    const message = page.locator('article[aria-current=true]')
    await shows(message, around)
    expect(await isUncovered(message.locator('mark', { hasText: words }).last()), query).toBe(true)
    expect(await page.evaluate(() => document.documentElement.scrollWidth), query).toBe(320)
  }

  await open(page, page.url().replace('words=lemur', 'words=okapi'))
  expect(await isUncovered(page.locator('mark', { hasText: 'okapi' }))).toBe(true)

  await open(page, '#/?q=capybaras')
  await results(page).click()
  expect(await isUncovered(region(page, 'Brief').locator('mark').first())).toBe(true)

  await open(page, '#/?q=narwhal')
  await results(page).click()
  await region(page, 'Conversation').waitFor()
  await page.reload()
  const message = page.locator('article[aria-current=true]')
  expect(await isUncovered(message.locator('mark'))).toBe(true)
  await message.getByRole('button', { name: /^Show all/ }).click()
  expect((await message.innerText()).match(/pasted line/g)).toHaveLength(4000)
})

test('the tabs are one key from a hit, unless a text area or a dialog has the keys', async () => {
  const { page } = await visit(PHONE)
  await open(page, '#/?q=axolotl')
  await results(page)
    .locator('mark', { hasText: /^axolotl$/ })
    .click()
  await page.locator('article:focus').waitFor()
  await page.keyboard.press('Shift+Tab')
  await shows(page.locator(':focus'), 'Conversation')
  await page.keyboard.press('2')
  await shows(page.locator('[aria-current=page]:focus'), 'Checkpoints')
  for (const tab of await page.getByRole('navigation', { name: 'Session' }).getByRole('link').all())
    expect(await isUncovered(tab)).toBe(true)

  const address = page.url()
  await page.evaluate(() => document.body.appendChild(document.createElement('textarea')).focus())
  await page.keyboard.type('1j/')
  expect(await page.locator('textarea:focus').inputValue()).toBe('1j/')
  await page.evaluate(() => document.body.appendChild(document.createElement('dialog')).showModal())
  for (const key of ['1', 'Escape']) await page.keyboard.press(key)
  expect([page.url(), await page.locator('dialog[open]').count()]).toEqual([address, 0])
})

test('a daemon that hangs is offline, is asked nothing more, and is found again', async () => {
  const { page, scene, requested } = await visit(PHONE)
  await page.clock.install()
  await page.getByRole('link', { name: 'Long answers' }).first().click()
  await region(page, 'Conversation').waitFor()
  await shows(status(page), 'Live')

  const { pid } = recordedDaemon(locateHome(cleanEnvironment(scene.home)))
  process.kill(pid, 'SIGSTOP')
  onTestFinished(() => void process.kill(pid, 'SIGCONT'))
  await eventually(async () => {
    await page.clock.runFor(2000)
    expect(await status(page).innerText()).toBe('Offline')
  })
  await shows(page.getByRole('alert').first(), 'not answering')
  await page.evaluate(() => scrollTo(0, 1000))
  for (const each of [status(page), page.getByRole('link', { name: 'Restore' })])
    expect(await isUncovered(each)).toBe(true)

  const asked = requested.length
  await open(page, '#/?q=walrus')
  await page.getByRole('button', { name: 'Try again' }).waitFor()
  await page.clock.runFor(10_000)
  expect(requested.slice(asked).filter((url) => url.includes('/api/'))).toEqual([])

  process.kill(pid, 'SIGCONT')
  await results(page).first().waitFor()
  expect(await page.getByRole('alert').count()).toBe(0)
})
