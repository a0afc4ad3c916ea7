import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { times } from '../../bench/history/random.ts'
import { allProcesses, commandLineOf } from '../../packages/core/src/processes.ts'
import { END_OF_COPY } from '../../packages/daemon/src/model/marks.ts'
import { requireAgent } from '../../packages/daemon/src/system/agents/index.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { HERMES_STAND_IN, hermesDatabase } from '../support/hermes-database.ts'
import { digest, inspectStore } from '../support/inspection.ts'
import { killRepeatedly, LONG_KILLS } from '../support/kills.ts'
import { opencodeDatabase } from '../support/opencode-database.ts'
import { OPENCODE_STAND_IN } from '../support/opencode-stand-in.ts'
import { stateOf } from '../support/rewinding.ts'
import { eventually, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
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

const quotaOf = (name, slice) => sliced({ slice, full: { kills: LONG_KILLS.restore[name], halfway: 4 } })

test.each(['codex', 'gemini', 'pi'])(
  'a restore into %s that is killed again and again leaves only whole copies, linked to their origin',
  async (agent) => {
    const { box, source } = scene(100)
    const copies = () => [...requireAgent(agent).transcripts.list(box.env)]
    const restore = (daemon) => daemon.call('restore', { session: source.id, agent })
    let before = 0

    await killRepeatedly(box, quotaOf(agent, { kills: 2, halfway: 1 }), {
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
  await killRepeatedly(box, quotaOf('putBack', { kills: 3, halfway: 1 }), {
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

/** A program that the daemon started outlives the kill. */
const whenNothingRunsIn = (folder) =>
  eventually(() => expect(allProcesses().filter((each) => commandLineOf(each).join().includes(folder))).toEqual([]))

const IMPORTERS = {
  opencode: { program: OPENCODE_STAND_IN, open: (home) => opencodeDatabase({ home, changeLog: false }) },
  hermes: { program: HERMES_STAND_IN, open: (home) => hermesDatabase(join(home, '.hermes')) },
}

test.each(Object.entries(IMPORTERS))(
  "a restore through %s's own import that is killed again and again leaves only whole copies",
  async (agent, { program, open }) => {
    const { box, source } = scene(100)
    open(box.home)
    box.program(agent, program)
    const copies = () => [...requireAgent(agent).transcripts.list(box.env)]
    const restore = (daemon) => daemon.call('restore', { session: source.id, agent })
    const temporary = join(box.home, 'temporary')
    box.env.TMPDIR = temporary
    put(join(temporary, '.keep'), '')
    const inTransit = () => readdirSync(temporary).length
    let before = 0

    await killRepeatedly(box, quotaOf(agent, { kills: 1, halfway: 0 }), {
      async prepare(daemon) {
        await daemon.sync()
        before = copies().length + inTransit()
      },
      job: restore,
      isHalfway: () => copies().length + inTransit() > before,
      async verify(daemon) {
        await whenNothingRunsIn(join(box.home, 'bin'))
        const retried = await restore(daemon)
        await daemon.sync()
        const { messageCount } = (await daemon.call(`session?session=${retried.nativeId}`)).session
        const saved = inspectStore(box).sessions.filter((each) => each.agent === agent && each.messageCount > 0)
        expect(saved).toMatchObject(copies().map(() => ({ messageCount })))
        // Hermes chooses the id, so a copy whose import outlived the daemon has no origin (docs/troubleshooting.md).
        const linked = saved.filter(({ restoredFrom }) => agent !== 'hermes' || restoredFrom !== null)
        expect(linked).toMatchObject(linked.map(() => ({ restoredFrom: retried.source.id, said: [] })))
        expect(linked).not.toEqual([])
      },
    })
  },
)

test('a restore into a new worktree that is killed again and again spares the project, and no copy lacks its files', async () => {
  const box = sandbox()
  box.program('pi')
  for (const name of times(6, String)) put(join(box.project, `src/${name}.txt`), name)
  box.git('add', '.')
  box.git('commit', '-m', 'Start')
  for (const name of ['src/0.txt', 'src/1.txt', 'untracked.txt']) put(join(box.project, name), 'changed')
  box.git('add', 'src/0.txt')
  const source = claudeTranscript(box.home, box.project, { at: () => Date.now() - 86_400_000 })
  source.turn('Hello', 'Hi')
  await box.json(['checkpoint'])
  await box.json(['daemon', 'stop'])

  const project = stateOf(box.project)
  const status = (folder) => box.git('-C', folder, 'status', '--porcelain') + box.git('-C', folder, 'diff', 'HEAD')
  const wanted = status(box.project)
  const copies = () => [...requireAgent('pi').transcripts.list(box.env)].length
  const worktree = join(box.home, 'elsewhere')
  const restore = (daemon) => daemon.call('restore', { session: source.id, agent: 'pi', worktree })
  function clearAway() {
    rmSync(worktree, { recursive: true, force: true })
    box.git('worktree', 'prune')
  }
  let before = 0

  await killRepeatedly(box, quotaOf('worktree', { kills: 1, halfway: 0 }), {
    async prepare(daemon) {
      await daemon.sync()
      clearAway()
      before = copies()
    },
    job: restore,
    isHalfway: () => existsSync(worktree) && copies() === before,
    async verify(daemon) {
      await whenNothingRunsIn(worktree)
      if (copies() > before) expect(status(worktree)).toBe(wanted)
      clearAway()
      await restore(daemon)
      expect([status(worktree), stateOf(box.project)]).toEqual([wanted, project])
      expect(existsSync(join(box.project, '.git/index.lock'))).toBe(false)
    },
  })
})
