import { appendFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { locateHome } from '../../packages/core/src/home.ts'
import { toLines } from '../../packages/daemon/src/system/agents/records.ts'
import { cappedSandbox, checksumOf, MB } from '../support/capped.ts'
import { header, item, record, reply, threadId } from '../support/codex-rollouts.ts'
import { noise } from '../support/damage.ts'
import { put } from '../support/scratch.ts'
import { sliced } from '../support/slice.ts'

const IMAGES = 25
const COMPACTIONS = sliced({ slice: 3, full: 20 })

test.runIf(process.platform === 'linux')(
  `a rollout whose ${COMPACTIONS} lines of 50 MB repeat the same images is stored with each of them once`,
  async () => {
    const box = cappedSandbox()
    const id = threadId(1)
    const images = Array.from({ length: IMAGES }, (_, index) => noise(index, 1.5 * MB).toString('base64'))
    const prompts = images.map((data) =>
      item('message', { role: 'user', content: [{ type: 'input_image', image_url: `data:image/png;base64,${data}` }] }),
    )
    const path = join(box.home, `.codex/sessions/2026/01/02/rollout-2026-01-02T10-00-00-${id}.jsonl`)
    put(path, toLines([header(id, { cwd: box.project }), ...prompts]))
    const replacement_history = prompts.map(({ payload }) => payload)
    for (let count = 1; count <= COMPACTIONS; count++)
      appendFileSync(
        path,
        toLines([record('compacted', { message: `summary ${count}`, replacement_history }), reply('ok')]),
      )

    await box.start()
    await box.json(['sync'])
    expect(statSync(locateHome(box.env).database).size).toBeLessThan(60 * MB)
    const { messages } = await box.json(['show', id])
    expect(messages).toHaveLength(IMAGES + 2 * COMPACTIONS)
    expect(images.every((data, index) => messages[index].parts[0].data === data)).toBe(true)
    expect(await box.json(['restore', id, '--agent', 'claude'])).toMatchObject({ mode: 'native' })

    const checksum = await checksumOf(path)
    rmSync(path)
    await box.json(['restore', id, '--agent', 'codex'])
    expect(await checksumOf(path)).toBe(checksum)
    expect(box.peakMb()).toBeLessThan(650)
  },
)
