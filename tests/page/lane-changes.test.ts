import { join } from 'node:path'
import { expect } from 'vitest'
import { sessionLink } from '../../packages/daemon/web/shell/route.ts'
import { worktreeAt } from '../support/scratch-repository.ts'
import { setScene } from './scene.ts'
import { pageTests } from './visit.ts'

const { test, visit } = pageTests(async () => {
  const scene = setScene()
  await scene.run('daemon', 'start')
  return scene
})

test("a lane's Changes tab shows all its work, who else changes it, and how to merge it", async () => {
  const { page, scene } = await visit()
  async function lane(name: string) {
    const env = { PATH: join(scene.home, 'bin') }
    const { id, cwd } = await scene
      .api()
      .post('new-lane', { dir: scene.project, name, branch: true, tool: 'claude', env })
    scene.git('worktree', 'add', '-b', name, cwd)
    return { id, ...worktreeAt(cwd) }
  }
  const [login, other] = [await lane('login'), await lane('other')]
  login.commit({ 'greeting.js': 'export const greeting = "Hello"\n' })
  login.write('<b>notes</b>.txt', 'Not committed\n')
  other.write('greeting.js', 'export const greeting = "Hi"\n')
  await scene.run('status')

  await page.goto(`${scene.origin()}/${sessionLink(login.id)}`)
  await page.getByRole('link', { name: 'Changes' }).click()
  const changes = page.getByRole('region', { name: 'Changes' })
  await changes.getByText('Not committed', { exact: true }).waitFor()
  expect(await changes.locator('.file-heading code').allTextContents()).toEqual(['<b>notes</b>.txt', 'greeting.js'])
  expect(await changes.getByRole('note').textContent()).toContain('other also changes greeting.js')
  expect(await changes.getByRole('figure').locator('code').textContent()).toBe('handshake merge login')

  scene.git('stash')
  await scene.run('merge', 'login', '--yes')
  await changes.getByText('handshake kill login --remove-worktree').waitFor()
})
