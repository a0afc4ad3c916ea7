import type { Browser } from 'playwright-core'
import { findChromium, launchChromium, NO_CHROMIUM } from '../../tests/page/chromium.ts'
import { type Scene, setScene } from '../../tests/page/scene.ts'
import { claudeSession } from '../../tests/page/stories.ts'
import type { Figure } from '../figure.ts'
import { inTurns, median } from '../measure.ts'
import type { Scenario } from './scenario.ts'

const [SMALL, LARGE, ROUNDS] = [100, 20_000, 11]

type Views = Record<'list' | 'start' | 'end', () => Promise<void>>

const JOBS = [
  ['list', 'page, a list of 20,000 sessions', '100 sessions'],
  ['start', 'page, a session of 20,000 messages', '100 messages'],
  ['end', 'page, the end of that session', '100 messages'],
] as const

/** It has two homes of its own, so that the floor is a small database as well as a small view. */
export const page: Scenario = async () => {
  if (!findChromium()) {
    console.error(`page is skipped. ${NO_CHROMIUM}`)
    return []
  }
  const scenes = { small: setScene(), large: setScene() }
  let browser: Browser | undefined
  try {
    browser = await launchChromium(scenes.small.home)
    const small = await viewsOf(scenes.small, SMALL, browser)
    const large = await viewsOf(scenes.large, LARGE, browser)
    const figures: Figure[] = []
    for (const [view, name, floorName] of JOBS) {
      const { job, floor } = await inTurns((round) => round < ROUNDS, large[view], small[view])
      const against = { name: floorName, value: median(floor) }
      figures.push({ name, value: median(job), unit: 'ms', floor: against, target: { times: 1.5 } })
    }
    return figures
  } finally {
    await Promise.all([browser?.close(), scenes.small.close(), scenes.large.close()])
  }
}

/** Saves so many sessions, one of them with so many messages, and gives ways to load the page afresh on them. */
async function viewsOf(scene: Scene, size: number, browser: Browser): Promise<Views> {
  for (let n = 1; n < size; n++) claudeSession(scene, `project-${n % 20}`, `Task ${n}`, 1000 + n).turn('Go', 'Done')
  const long = claudeSession(scene, 'shop', 'A long one', 2000)
  for (let n = 0; n < size / 2; n++) long.turn(`Step ${n}?`, `**Done**:\n\n\`\`\`js\nconst step = ${n}\n\`\`\``)
  await scene.run('sync')

  const tab = await browser.newPage()
  await tab.goto(await scene.link())
  const load = (hash: string, drawn: string) => async (): Promise<void> => {
    // A new query, because a new hash alone would not load the page again.
    await tab.goto(`${scene.origin()}/?${performance.now()}${hash}`, { waitUntil: 'commit' })
    // Playwright's own waits poll too seldom to time with.
    await tab.evaluate(`new Promise(function check(done) {
      document.querySelector('${drawn}') ? done() : requestAnimationFrame(() => check(done))
    })`)
  }
  return {
    list: load('#/', '[aria-label=Sessions] li'),
    start: load(`#/session/${long.id}`, 'article'),
    end: load(`#/session/${long.id}?message=last`, 'article'),
  }
}
