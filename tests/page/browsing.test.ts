import { expect } from 'vitest'
import { eventually } from '../support/sandbox.ts'
import { region, shows } from './look.ts'
import { buildShowcase } from './showcase.ts'
import { claudeSession } from './stories.ts'
import { pageTests } from './visit.ts'

const { test, visit } = pageTests(buildShowcase)

const tab = (page, name) => page.getByRole('navigation', { name: 'Session' }).getByRole('link', { name }).click()
const rows = (page) => region(page, 'Sessions').getByRole('link')

async function openFirstOfPath(page) {
  await page.getByRole('navigation', { name: 'Path across agents' }).getByRole('link', { name: 'Claude Code' }).click()
  await page.getByRole('link', { name: 'carried on in Codex' }).waitFor()
}

async function openWebhooks(page) {
  await rows(page).filter({ hasText: 'Retry failed webhook' }).click()
  await openFirstOfPath(page)
  await region(page, 'Conversation').waitFor()
}

test('what needs attention is on top, and follows the sessions without a reload', async () => {
  const { page, scene } = await visit()
  const attention = region(page, 'Needs attention')
  await shows(attention, /Fix instant logout.*usage limit.*Move invoices/s)
  expect((await attention.boundingBox()).y).toBeLessThan((await region(page, 'Sessions').boundingBox()).y)

  const session = claudeSession(scene, 'billing', 'Rotate the keys', 1)
  session.prompt('Rotate them.')
  session.call('ask', 'AskUserQuestion', {})
  await attention.getByRole('link', { name: 'Rotate the keys' }).click()
  await shows(region(page, 'Conversation'), 'Rotate them.')
  session.result('ask', 'Yes')
  session.reply('All rotated.')
  await shows(region(page, 'Conversation'), 'All rotated.')
  await page.goBack()
  await shows(attention, 'Move invoices')
  expect(await attention.innerText()).not.toContain('Rotate the keys')
})

test('the list narrows by project and by agent', async () => {
  const { page } = await visit()
  for (const name of ['billing', 'Codex']) {
    await page.getByRole('navigation', { name: 'Filters' }).getByRole('link', { name }).click()
    await shows(page.getByRole('heading', { level: 1 }), name)
  }
  await eventually(async () => expect(await rows(page).allInnerTexts()).toEqual([expect.stringContaining('revenue')]))
})

test('a thread is one row and one count, with its path, its name and the checkpoints of its first session', async () => {
  const { page, scene } = await visit()
  const row = rows(page).filter({ hasText: 'Retry failed webhook' })
  await shows(row, /Claude Code\s+Codex/)
  const all = page.getByRole('link', { name: 'All sessions' })
  await shows(all, new RegExp(`\\s${await rows(page).count()}$`))

  await row.click()
  await tab(page, 'Checkpoints')
  await shows(region(page, 'Checkpoints'), '2 files changed')
  await scene.api().post('rename', { session: 'Retry failed webhook', title: 'Retry failed webhooks, take two' })
  await openFirstOfPath(page)
  await shows(page.getByRole('heading', { level: 1 }), 'take two')
})

test('a pinned thread comes first, and an archived one is behind a filter that a reload keeps', async () => {
  const { page, scene } = await visit()
  const session = claudeSession(scene, 'attic', 'An old experiment', 100_000)
  session.turn('Try it.', 'Tried.')
  await scene.api().post('pin', { session: session.id, pinned: true })
  await shows(rows(page).first(), 'An old experiment')
  await rows(page).first().getByRole('img', { name: 'pinned' }).waitFor()

  await scene.api().post('archive', { session: session.id, archived: true })
  await page.getByRole('navigation', { name: 'Filters' }).getByRole('link', { name: 'Archived 1' }).click()
  await page.reload()
  await eventually(async () => expect(await rows(page).allInnerTexts()).toEqual([expect.stringContaining('An old')]))
  await page.getByRole('link', { name: 'All sessions' }).click()
  await shows(region(page, 'Sessions'), 'Retry failed webhook')
  expect(await page.locator('body').innerText()).not.toMatch(/An old experiment|attic/)
})

test('results are grouped by thread, include titles and notes, and say when they are partial', async () => {
  const { page, scene } = await visit()
  const session = claudeSession(scene, 'zoo', 'Feed the quokka', 5000)
  for (let n = 1; n <= 5; n++) session.turn(`Is quokka ${n} fed?`, 'It is.')
  await scene.api().post('checkpoint', { session: session.id, decisions: ['Quokkas get leaves'] })
  const results = region(page, 'Search results')

  await page.getByRole('searchbox').fill('quokka')
  await shows(results.getByRole('heading'), /^Feed the quokka\s+zoo$/)
  expect(await results.getByRole('link').count()).toBe(5)
  await results.getByRole('button', { name: 'Show all its matches' }).click()
  await shows(results, /note Quokkas get leaves.*title Feed the quokka/s)
  expect(await results.getByRole('link').count()).toBe(7)
  expect(await results.innerText()).not.toContain('partial')

  await page.getByRole('searchbox').fill('quokka wombat')
  await shows(results, /best partial matches.*Feed the quokka.*without wombat/s)
})

test('a conversation has Markdown, highlighted code, folds, images, subagents and its path', async () => {
  const { page } = await visit()
  await openWebhooks(page)
  const conversation = region(page, 'Conversation')
  await conversation.getByRole('heading', { name: 'Why deliveries are lost' }).waitFor()
  expect([await conversation.locator('ol li').count(), await conversation.getByRole('row').count()]).toEqual([3, 4])
  const colours = await conversation
    .locator('pre span')
    .evaluateAll((spans) => spans.map((span) => getComputedStyle(span).color))
  expect(new Set(colours).size).toBeGreaterThan(2)
  await eventually(async () => expect(await conversation.locator('img').evaluate((img) => img.naturalWidth)).toBe(360))

  expect(await conversation.textContent()).not.toMatch(/gives up after|One test is left/)
  await conversation.locator('summary', { hasText: 'failed' }).click()
  await conversation.locator('summary', { hasText: 'Summary' }).click()
  await shows(conversation, /gives up after.*One test is left/s)

  await conversation.getByRole('link', { name: 'Subagent' }).click()
  await shows(conversation, 'Two callers')
  await page.goBack()
  const path = page.getByRole('navigation', { name: 'Path across agents' })
  await shows(path, /Claude Code.*Codex/s)
  await path.getByRole('link', { name: 'Codex' }).click()
  await shows(path.locator('[aria-current=true]'), 'Codex')
})

test('a checkpoint has its diff, and the command copied for it restores', async () => {
  const { page, scene } = await visit({ permissions: ['clipboard-read', 'clipboard-write'] })
  // The thread's newest session, and a checkpoint of its first.
  await rows(page).filter({ hasText: 'Retry failed webhook' }).click()
  await tab(page, 'Brief')
  await shows(region(page, 'Brief'), 'Merchants are missing order webhooks')

  await tab(page, 'Checkpoints')
  const checkpoint = page.getByRole('article').filter({ hasText: '2 files changed' })
  await checkpoint.getByText('2 files changed').click()
  await checkpoint.locator('ins', { hasText: 'const MAX_ATTEMPTS = 5' }).waitFor()
  await checkpoint.locator('del', { hasText: '!response.ok' }).waitFor()

  await checkpoint.getByRole('link', { name: 'Restore from here' }).click()
  await region(page, 'Restore').getByText('Claude Code').click()
  await page.getByRole('button', { name: 'Copy command' }).click()
  await page.getByText('Copied', { exact: true }).waitFor()
  const command = await page.evaluate(() => navigator.clipboard.readText())
  expect(command).toMatch(/^handshake restore \S+ --agent claude-code --at \S+$/)
  expect(await scene.run(...command.split(' ').slice(1), '--dry-run')).toContain('Claude Code')
})

test('the keyboard alone searches, opens, unfolds and goes back', async () => {
  const { page } = await visit()
  const { keyboard } = page
  await region(page, 'Needs attention').waitFor()
  for (const key of 'jjk') await keyboard.press(key)
  await shows(page.locator(':focus'), 'Fix instant logout')

  await keyboard.press('/')
  await keyboard.type('monthly revenue')
  await page.getByRole('heading', { name: 'Results for “monthly revenue”' }).waitFor()
  await region(page, 'Search results').waitFor()
  await keyboard.press('ArrowDown')
  await keyboard.press('Enter')
  await shows(page.locator('article:focus'), 'Speed up the monthly')
  await eventually(async () => {
    await keyboard.press('j')
    expect(await page.locator(':focus').innerText()).toContain('psql')
  })
  await keyboard.press('Enter')
  await shows(region(page, 'Conversation'), 'Seq Scan')
  await keyboard.press('Escape')
  await region(page, 'Search results').waitFor()
})

test('a search that was still waiting does not pull the page back from a session', async () => {
  const { page } = await visit()
  const link = await rows(page).first().getAttribute('href')
  await page.getByRole('searchbox').evaluate(async (box, link) => {
    box.focus()
    box.value = 'monthly'
    box.dispatchEvent(new Event('input'))
    box.blur()
    location.assign(link)
    await new Promise((resolve) => setTimeout(resolve, 500))
  }, link)
  expect(page.url()).toBe(new URL(link, page.url()).href)
})

test('no view scrolls sideways at 320 pixels', async () => {
  const { page } = await visit({ viewport: { width: 320, height: 800 } })
  const fits = async (name) => {
    await region(page, name).waitFor()
    for (const summary of await page.locator('summary').all()) {
      await summary.evaluate((each) => each.parentElement.setAttribute('open', ''))
    }
    await eventually(async () => expect(await page.getByRole('status', { name: 'Loading' }).count()).toBe(0))
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBeLessThanOrEqual(320)
  }
  await fits('Sessions')
  await openWebhooks(page)
  for (const name of ['Conversation', 'Checkpoints', 'Brief', 'Restore']) {
    await tab(page, name)
    await fits(name)
  }
  await page.getByRole('searchbox').fill('deliver')
  await fits('Search results')
})

test("the theme is the system's until another is chosen, and the choice is kept", async () => {
  const { page } = await visit({ colorScheme: 'dark' })
  const hasLightText = async () => {
    const colour = await page.getByRole('heading', { level: 1 }).evaluate((each) => getComputedStyle(each).color)
    return Number(colour.match(/\d+/)[0]) > 128
  }
  expect(await hasLightText()).toBe(true)
  await page.getByRole('button', { name: 'Switch theme' }).click()
  await page.reload()
  expect(await hasLightText()).toBe(false)
})
