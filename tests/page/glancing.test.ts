// What the page says at a glance: what needs the user, the sidebar's counts, and usage.
import { join } from 'node:path'
import { expect } from 'vitest'
import { event, reply, user } from '../support/codex-rollouts.ts'
import { eventually } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { region, shows } from './look.ts'
import { setScene } from './scene.ts'
import { claudeSession, codexSession } from './stories.ts'
import { pageTests } from './visit.ts'

const HOUR = 3_600_000
const DAY = 24 * HOUR
const RESET = Math.floor((Date.now() + 26.5 * HOUR) / 1000) * 1000
/** Hours east of UTC where it is now about noon, so that no day ends during a test. */
const EAST = 12 - new Date().getUTCHours()
const ZONE = `Etc/GMT${EAST > 0 ? '-' : '+'}${Math.abs(EAST)}`

const { test, visit } = pageTests(async () => {
  const scene = setScene()
  const spender = claudeSession(scene, 'work/app', 'Spend', 5 * 24 * 60)
  for (const daysAgo of [20, 3, 1]) {
    const usage = { input_tokens: 1000, output_tokens: daysAgo, cache_read_input_tokens: 900_000 }
    const message = { id: `msg_${daysAgo}`, usage, content: [{ type: 'text', text: 'Done' }] }
    spender.chain({ type: 'assistant', message, timestamp: new Date(Date.now() - daysAgo * DAY).toISOString() })
  }
  const used = { input_tokens: 500, output_tokens: 40 }
  const window = (used_percent: number, hours: number, window_minutes?: number) => ({
    used_percent,
    window_minutes,
    resets_at: Math.floor((Date.now() + hours * HOUR) / 1000),
  })
  const count = event('token_count', {
    info: { total_token_usage: used, last_token_usage: used },
    rate_limits: { primary: window(42.5, 2, 300), secondary: window(7, 100, 10_080) },
  })
  codexSession(scene, 'play/app', 24 * 60, [user('Play'), reply('Played.'), count])
  codexSession(scene, 'work/app', 600, [user('Shelve me'), reply('Shelved.')])
  for (let n = 1; n <= 7; n++) {
    const waiting = claudeSession(scene, 'queue', `Question ${n}`, 18 - n)
    waiting.prompt('Ask me.')
    waiting.call('ask', 'AskUserQuestion', {})
  }
  const stopped = claudeSession(scene, 'work/app', 'Cut off', 0)
  stopped.prompt('Go on.')
  stopped.limit(RESET)
  await scene.run('sync')
  await scene.api().post('archive', { session: 'Shelve me', archived: true })
  return scene
})

const local = (time, options) => new Date(time).toLocaleString('en', { timeZone: ZONE, ...options })

test('the first screen says who waits and who is limited, and follows the clock alone', async () => {
  const { page } = await visit({ timezoneId: ZONE })
  await page.clock.install()
  await page.reload()
  const attention = region(page, 'Needs attention')
  const limits = attention.getByRole('list', { name: 'Limited agents' })
  const until = `${local(RESET, { weekday: 'short' })}, .*${local(RESET, { timeStyle: 'short' }).replace(/\s/, '\\s')}`
  await shows(limits, new RegExp(`^Claude Code\\s+limited until ${until} \\(in 1 d 2 h\\)$`))
  await shows(attention, /2 at a limit, 7 waiting.*Question 1\s+blocked \d+m\s+Needs an answer\s+since .*\d:\d\d/s)
  expect(await attention.innerText()).not.toContain('Question 7')

  await attention.getByRole('button', { name: 'Show all 9' }).click()
  await attention.getByRole('link', { name: 'Question 7' }).click()
  await region(page, 'Conversation').waitFor()
  await page.goBack()
  await shows(page.locator(':focus'), 'Question 7')

  const carryOn = attention.getByRole('listitem').filter({ hasText: 'Cut off' }).getByRole('link', { name: 'Carry on' })
  await carryOn.click()
  expect(page.url()).toMatch(/#\/session\/\w+\/restore\?agent=codex/)
  await region(page, 'Restore').waitFor()
  await page.goBack()
  await limits.waitFor()
  await page.clock.setSystemTime(RESET)
  await page.clock.fastForward(30_000)
  await limits.waitFor({ state: 'detached' })
  await shows(carryOn, 'Claude Code')
})

test('projects with one folder name are told apart, and each count is the rows that it leads to', async () => {
  const { page } = await visit()
  const rows = region(page, 'Sessions').getByRole('link')
  const entry = (name) => page.getByRole('navigation', { name: 'Filters' }).getByRole('link', { name })
  async function follow(name, count) {
    await shows(entry(name), new RegExp(`\\s${count}$`))
    await entry(name).click()
    await eventually(async () => expect(await rows.count()).toBe(count))
  }
  await follow('work/app', 2)
  await shows(page.getByRole('heading', { level: 1 }), /^work\/app$/)
  await shows(rows.first(), 'work/app')
  await shows(entry('Codex'), /\s0$/)
  await follow('Archived', 1)
  await follow('Codex', 1)
  await follow('All sessions', 11)
  await follow('Codex', 1)
  await page.getByText('Nothing here needs you.').waitFor()
  await entry('work/app').waitFor({ state: 'detached' })
  await follow('play/app', 1)
})

test('usage has the figures of the CLI by pointer, keyboard and table, and keeps its choices', async () => {
  const { page, scene } = await visit({ timezoneId: ZONE, viewport: { width: 320, height: 700 } })
  await page.getByRole('link', { name: 'Usage', exact: true }).click()
  await shows(region(page, 'Quotas'), /Claude Code\s+Limited until.*5-hour window\s+42% used.*7-day window\s+7% used/s)
  await shows(region(page, 'Quotas'), /OpenCode\s+No limit is known/)
  const table = async () => (await page.locator('tbody tr').allInnerTexts()).map((row) => row.split('\t'))
  await page.getByRole('table').waitFor()
  const { rows } = await scene.api().get('usage', { utcOffset: EAST * 60 })
  const totals = rows.map(({ key, tokens }) => [
    key,
    Object.values(tokens)
      .reduce((a, b) => a + b)
      .toLocaleString('en'),
  ])
  expect((await table()).map((row) => [row[0], row.at(-1)])).toEqual(totals)
  expect(await page.locator('[data-day]').count()).toBe(30)

  await page.getByRole('radio', { name: '7 days' }).check()
  await page.getByRole('radio', { name: 'Without cache reads' }).check()
  await page.reload()
  const chart = page.getByRole('slider', { name: 'Without cache reads by day' })
  await chart.focus()
  await page.keyboard.press('ArrowLeft')
  await eventually(async () =>
    expect(await chart.getAttribute('aria-valuetext')).toMatch(/: 1,541\. Claude Code 1,001, Codex 540$/),
  )
  await chart.locator(`[data-day="${rows[1].key}"] rect`).hover()
  await shows(page.locator('figcaption'), /Claude Code\s+1,003\s+Codex\s+0/)
  expect(await table()).toEqual([
    [rows[0].key, '1,001', '540', '1,541'],
    [rows[1].key, '1,003', '0', '1,003'],
  ])
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(320)
  await page.getByRole('radio', { name: 'Today' }).check()
  await page.getByRole('heading', { name: 'No tokens were recorded' }).waitFor()
})

test('an ended lane with unmerged work is listed with its command, and a file that two lanes change is named', async () => {
  const { page, scene } = await visit()
  for (const name of ['left', 'right']) {
    const request = { dir: scene.project, name, tool: 'codex', worktree: name, branch: true }
    const { cwd } = await scene.api().post('new-lane', request)
    scene.git('worktree', 'add', '-b', name, cwd)
    put(join(cwd, 'both.txt'), name)
    await scene.api().post('kill', { session: name })
  }
  await page.getByRole('button', { name: 'Show all 11' }).click()
  const lane = region(page, 'Needs attention').getByRole('listitem').filter({ hasText: 'handshake merge left' })
  await shows(lane, /1 uncommitted file to merge into fix\/logout.*The lane right also changes both\.txt/s)
  await lane.getByRole('link').click()
  await shows(region(page, 'Changes'), 'both.txt')
})
