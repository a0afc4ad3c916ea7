import type { Locator, Page } from 'playwright-core'
import { expect } from 'vitest'
import { eventually } from '../support/sandbox.ts'

export const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true })

export const open = (page: Page, hash: string) => page.goto(new URL(hash, page.url()).href)

export const shows = (locator: Locator, text: string | RegExp) =>
  eventually(async () => expect(await locator.innerText()).toMatch(text))
