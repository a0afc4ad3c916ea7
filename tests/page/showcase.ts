// `npx tsx tests/page/showcase.ts [--frozen]` serves the page on invented sessions in a throwaway home, until Ctrl-C.
import { fileURLToPath } from 'node:url'
import { type Scene, setScene } from './scene.ts'
import { shortStories, webhookStory } from './stories.ts'

export async function buildShowcase(options?: { frozen: boolean }): Promise<Scene> {
  const scene = setScene(options)
  try {
    await webhookStory(scene)
    shortStories(scene)
    await scene.run('sync')
    return scene
  } catch (error) {
    await scene.close()
    throw error
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const scene = await buildShowcase({ frozen: process.argv.includes('--frozen') })
  const keepAlive = setInterval(() => {}, 60_000)
  const interrupted = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve)
  })
  console.log(`Process ${process.pid}. For another link, run:\n  ${scene.linkCommand}\n`)
  console.log(await scene.link().catch(String))
  await interrupted
  clearInterval(keepAlive)
  await scene.close()
}
