import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { GIF, png } from '../support/images.ts'
import { put } from '../support/scratch.ts'
import { IS_LONG_RUN, sliced } from '../support/slice.ts'
import { codex } from './drivers/codex.ts'
import { gemini } from './drivers/gemini.ts'
import { kilo } from './drivers/kilo.ts'
import { opencode } from './drivers/opencode.ts'
import { opencode2 } from './drivers/opencode2.ts'
import { pi } from './drivers/pi.ts'
import { qwen } from './drivers/qwen.ts'
import { deskForTest } from './harness/desk.ts'
import { FACTS, strand } from './harness/stranded.ts'

const WINDOW = 32_768
const ANSWER = 8000

const resized = (text: string, window = WINDOW) => text.replace('200000', String(window))
const PI = { driver: pi, file: '.pi/agent/models.json', edit: resized }
const TARGETS = sliced({
  slice: [PI],
  full: [
    PI,
    ...[opencode, opencode2].map((driver) => ({ driver, file: '.config/opencode/opencode.json', edit: resized })),
    // Their own prompts would fill the smaller window.
    {
      driver: qwen,
      file: '.qwen/settings.json',
      edit: resized,
      window: 65_536,
    },
    { driver: kilo, file: '.config/kilo/kilo.json', edit: resized, window: 49_152 },
    { driver: codex, file: '.codex/config.toml', edit: (text: string) => `model_context_window = ${WINDOW}\n${text}` },
  ],
})

test.for(TARGETS)("$driver.name's whole first request fits a small model, with room to answer", async (target) => {
  const { driver, file, edit, window = WINDOW } = target
  const desk = await deskForTest()
  const path = join(desk.home, file)
  put(path, edit(readFileSync(path, 'utf8'), window))
  await desk.setUp()
  const session = await strand(desk, 500_000)
  const { nativeId } = await desk.restore(session.nativeId, driver)
  const received = await desk.carryOn(driver, nativeId)

  expect(Math.max(...desk.model.prompts.map(({ tokens }) => tokens))).toBeLessThan(window - ANSWER)
  for (const fact of [FACTS.goal, FACTS.correction, FACTS.failingCommand]) expect(received.all).toContain(fact)
})

test.runIf(IS_LONG_RUN)('Gemini is sent a line in place of a GIF, and still gets the PNG beside it', async () => {
  const desk = await deskForTest()
  const image = (type: string, data: string) => ({ type: 'image', source: { type: 'base64', media_type: type, data } })
  const transcript = claudeTranscript(desk.home, desk.project)
  transcript.prompt([{ type: 'text', text: 'Compare these' }, image('image/gif', GIF), image('image/png', png(2, 2))])
  transcript.reply('The first flickers.')
  await desk.handshake('sync')
  const received = await desk.carryOn(gemini, (await desk.restore(transcript.id, gemini)).nativeId)
  expect(received.image).toBe(png(2, 2))
  expect(received.user).toContain('[image left out: image/gif')
})
