import { mkdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { recordedDaemon } from '../../packages/core/src/daemon-process.ts'
import { locateHome } from '../../packages/core/src/home.ts'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { canConfine, confine } from '../support/confined.ts'
import { noise, overwrite } from '../support/damage.ts'
import { endProcess, eventually, sandbox } from '../support/sandbox.ts'
import { scratchFolder } from '../support/scratch.ts'

const MEGABYTES = 16
const mount = (folder) => `mount -t tmpfs -o size=${MEGABYTES}m none '${folder}'`
const FULL = { code: 1, stderr: expect.stringMatching(/disk .*is full[\s\S]*Free some space/) }

/** Handshake's home on a small disk of its own, with one session saved. The agent's disk has room. */
async function smallDisk() {
  const box = sandbox()
  const { root } = locateHome(box.env)
  mkdirSync(root)
  const { run, reach } = await confine(box, mount(root))
  const home = locateHome({ HANDSHAKE_HOME: reach(root) })
  onTestFinished(() => endProcess(recordedDaemon(home)?.pid))

  const transcript = claudeTranscript(box.home, box.project)
  const said: string[] = []
  function turn() {
    const words = [`ask ${said.length}`, noise(said.length, 50_000).toString('hex')]
    transcript.turn(...words)
    said.push(...words)
  }
  turn()
  expect(await run(['sync'])).toMatchObject({ code: 0 })

  const filler = join(home.root, 'filler')
  return {
    ...{ home, run, transcript, turn },
    fill: () => expect(() => writeFileSync(filler, Buffer.alloc(MEGABYTES * 2 ** 20))).toThrow('ENOSPC'),
    free: () => rmSync(filler),
    async expectAllSaved() {
      expect(wordsOf(JSON.parse((await run(['show', transcript.id, '--json'])).stdout).messages)).toEqual(said)
    },
  }
}

describe.skipIf(!canConfine(mount(scratchFolder())))('a full disk', () => {
  test('is reported while it lasts, and the same daemon then catches up and logs again', async () => {
    const { home, run, transcript, turn, fill, free, expectAllSaved } = await smallDisk()
    const { pid } = recordedDaemon(home)
    // Up to the end of a block, so that the log's next line needs a new one.
    truncateSync(home.log, 2 ** 16)
    fill()
    for (let count = 0; count < 8; count++) {
      turn()
      expect(await run(['hook', 'claude'], { input: transcript.hook('Stop') })).toEqual({
        code: 0,
        stdout: '',
        stderr: '',
      })
    }
    expect(await run(['sync'])).toMatchObject(FULL)
    expect(await run(['checkpoint', transcript.id])).toMatchObject(FULL)
    expect(await run(['doctor'])).toMatchObject({ code: 1, stdout: FULL.stderr })
    expect(await run(['list'])).toMatchObject({ code: 0, stdout: expect.stringContaining('ask 0') })

    free()
    await eventually(async () => expect((await run(['list', '--json'])).stdout).toMatch(/"messageCount": ?18/))
    await expectAllSaved()
    expect(await run(['sync'])).toMatchObject({ code: 0 })
    expect(recordedDaemon(home).pid).toBe(pid)
    await run(['daemon', 'stop'])
    expect(readFileSync(home.log, 'utf8')).toContain('"stopped"')
  })

  test('is what a daemon that cannot start names', async () => {
    const { run, turn, fill, free, expectAllSaved } = await smallDisk()
    await run(['daemon', 'stop'])
    fill()
    turn()
    expect(await run(['list'])).toMatchObject(FULL)
    free()
    await run(['sync'])
    await expectAllSaved()
  })

  test('holds a recovery up until there is room for it', async () => {
    const { home, run, transcript, fill, free, expectAllSaved } = await smallDisk()
    await run(['daemon', 'stop'])
    rmSync(transcript.path)
    overwrite(home.database, 0, noise('header', 100))
    const reserve = join(home.root, 'reserve')
    writeFileSync(reserve, Buffer.alloc(200_000))
    fill()
    rmSync(reserve)
    expect(await run(['list'])).toMatchObject({ code: 1, stderr: expect.stringMatching(/needs \d+ MB of free disk/) })
    free()
    await expectAllSaved()
  })
})
