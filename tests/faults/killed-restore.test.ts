import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { times } from '../../bench/history/random.ts'
import { END_OF_COPY } from '../../packages/daemon/src/model/marks.ts'
import { requireAgent } from '../../packages/daemon/src/system/agents/index.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { digest, inspectStore } from '../support/inspection.ts'
import { killRepeatedly } from '../support/kills.ts'
import { sandbox } from '../support/sandbox.ts'
import { sliced } from '../support/slice.ts'

/** A finished session outside any repository, so that nearly all of a restore's steps are its writes. */
function scene(linesOfOutput) {
  const box = sandbox()
  rmSync(join(box.project, '.git'), { recursive: true })
  for (const name of ['claude', 'codex', 'gemini', 'pi']) box.program(name)
  const source = claudeTranscript(box.home, box.project, { at: () => Date.now() - 86_400_000 })
  for (const turn of times(6, String)) {
    source.prompt(`read ${turn}`)
    source.tool('Bash', { command: `cat ${turn}.log` }, `line of ${turn}\n`.repeat(linesOfOutput))
    source.reply(`done ${turn}`)
  }
  return { box, source }
}

const draftsIn = (folder) => readdirSync(folder, { recursive: true }).filter((path) => path.endsWith('.tmp'))

const SLICE = { kills: 3, halfway: 1 }

test.each([
  ['codex', 14],
  ['gemini', 11],
  ['pi', 10],
])(
  'a restore into %s that is killed again and again leaves only whole copies, linked to their origin',
  async (agent, kills) => {
    const { box, source } = scene(100)
    const copies = () => [...requireAgent(agent).transcripts.list(box.env)]
    const restore = (daemon) => daemon.call('restore', { session: source.id, agent })
    let before = 0

    await killRepeatedly(box, sliced({ slice: SLICE, full: { kills, halfway: 3 } }), {
      async prepare(daemon) {
        await daemon.sync()
        before = copies().length
      },
      job: restore,
      isHalfway: () => copies().length > before || draftsIn(join(box.home, `.${agent}`)).length > 0,
      async verify(daemon) {
        for (const { path } of copies()) expect(readFileSync(path, 'utf8')).toContain(END_OF_COPY.parts[0].text)
        const retried = await restore(daemon)
        expect(draftsIn(join(box.home, `.${agent}`))).toEqual([])

        await daemon.sync()
        const { messageCount } = (await daemon.call(`session?session=${retried.nativeId}`)).session
        const saved = inspectStore(box).sessions.filter((each) => each.agent === agent && each.messageCount > 0)
        // What a copy carries is said, and found, only in its origin.
        expect(saved).toMatchObject(copies().map(() => ({ messageCount, restoredFrom: retried.source.id, said: [] })))
      },
    })
  },
)

test('a deleted session whose return is killed again and again comes back byte for byte, or not at all', async () => {
  const { box, source } = scene(20_000)
  const folder = join(box.home, '.claude')
  const original = digest(readFileSync(source.path))
  const restore = (daemon) => daemon.call('restore', { session: source.id, agent: 'claude' })

  let undisturbed = null
  await killRepeatedly(box, sliced({ slice: SLICE, full: { kills: 10, halfway: 4 } }), {
    async prepare(daemon) {
      await daemon.sync()
      rmSync(source.path)
    },
    job: restore,
    isHalfway: () => draftsIn(folder).length > 0,
    async verify(daemon) {
      await restore(daemon)
      expect([digest(readFileSync(source.path)), draftsIn(folder)]).toEqual([original, []])
      await daemon.sync()
      const stored = inspectStore(box)
      undisturbed ??= stored
      expect(stored).toEqual(undisturbed)
    },
  })
})
