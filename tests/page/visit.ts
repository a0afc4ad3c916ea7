import type { Browser, BrowserContextOptions } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { scratchFolder } from '../support/scratch.ts'
import { findChromium, launchChromium, NO_CHROMIUM } from './chromium.ts'
import type { Scene } from './scene.ts'

/** One daemon and one browser for a file's tests. Without Chromium they are skipped, except under CI, where they fail. */
export function pageTests(build: () => Scene | Promise<Scene>) {
  const skipped = !findChromium() && !process.env.CI
  let browser: Browser
  let scene: Scene
  if (skipped) console.warn(`Skipped: ${NO_CHROMIUM}`)
  else {
    beforeAll(async () => {
      browser = await launchChromium(scratchFolder())
      scene = await build()
    })
    afterAll(() => Promise.all([browser?.close(), scene?.close()]))
  }

  /** A new browser profile. The test fails if its page throws, or asks anyone but the daemon and `others`. */
  async function stranger(options?: BrowserContextOptions, ...others: string[]) {
    const context = await browser.newContext({ viewport: { width: 1600, height: 900 }, ...options })
    context.setDefaultTimeout(20_000)
    const page = await context.newPage()
    const [requested, thrown, origin]: [string[], Error[], string] = [[], [], scene.origin()]
    context.on('request', (request) => requested.push(request.url()))
    page.on('pageerror', (error) => thrown.push(error))
    onTestFinished(async () => {
      await context.close()
      expect(thrown).toEqual([])
      expect(requested.filter((url) => ![origin, ...others].includes(new URL(url).origin))).toEqual([])
    })
    return { page, scene, requested }
  }

  async function visit(options?: BrowserContextOptions, ...others: string[]) {
    const { path } = await scene.api().post('page-link', {})
    const visitor = await stranger(options, ...others)
    await visitor.page.goto(scene.origin() + path)
    return visitor
  }

  return { test: test.skipIf(skipped), visit, stranger }
}
