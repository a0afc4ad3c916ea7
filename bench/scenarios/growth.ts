import { execFileSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { claudeTranscript } from '../../tests/support/claude-transcript.ts'
import { cleanEnvironment } from '../../tests/support/scratch.ts'
import type { Figure } from '../figure.ts'
import { median, timed } from '../measure.ts'
import type { Stage } from '../stage.ts'
import type { Scenario } from './scenario.ts'

const TURNS = 21
const LOGS = 21
const LARGE = 5_000_000
const UNTRACKED = 1900

export const growth: Scenario = async (stage) => {
  const large = (bytes: Buffer) => {
    let content = bytes
    return (root: string, turn: number): void => {
      const at = Math.floor((content.length * (turn % 3)) / 2)
      content = Buffer.concat([content.subarray(0, at), Buffer.from(`Line ${turn}\n`), content.subarray(at)])
      writeFileSync(join(root, 'large'), content)
    }
  }
  const small = (root: string, turn: number): void => writeFileSync(join(root, '1950.txt'), `Line ${turn}\n`)
  const text = Buffer.from(
    randomBytes(LARGE / 2)
      .toString('hex')
      .replace(/.{80}/g, '$&\n'),
  )

  await stage.handshake(['sync'])
  const alone = await work(stage, 'alone', 0, small)
  const crowded = await work(stage, 'crowded', UNTRACKED, small)
  const [times, floor]: [number[], number[]] = [[], []]
  while (times.length < LOGS) {
    floor.push(await timed(alone.log))
    times.push(await timed(crowded.log))
  }
  const cost = (name: string, { bytes }: { bytes: number }, atMost: number): Figure => ({
    name: `a turn, ${name}`,
    value: bytes / 1000,
    unit: 'KB',
    target: { atMost },
  })
  return [
    cost('5 MB of text gain a line', await work(stage, 'text', 0, large(text)), 20),
    cost('5 MB of noise gain a line', await work(stage, 'noise', 0, large(randomBytes(LARGE))), 20),
    cost('1,900 untracked files', crowded, 10),
    {
      name: 'log, 1,900 untracked files',
      value: median(times),
      unit: 'ms',
      floor: { name: 'without them', value: median(floor) },
      target: { times: 2 },
    },
  ]
}

/** Works in a new repository. Gives what a turn adds to the database after the first, and a way to ask for its log. */
async function work(stage: Stage, name: string, untracked: number, edit: (root: string, turn: number) => void) {
  const home = dirname(stage.bin)
  const root = join(home, name)
  mkdirSync(root)
  execFileSync('git', ['init', '--quiet'], { cwd: root, env: cleanEnvironment(home) })
  for (let index = 0; index < untracked; index++) writeFileSync(join(root, `${1000 + index}.txt`), `File ${index}\n`)
  const transcript = claudeTranscript(home, root)
  const log = () => stage.daemon().api.get('log', { session: transcript.id })

  async function turn(number: number): Promise<void> {
    edit(root, number)
    transcript.turn(`Add line ${number}`, 'Done')
    await stage.daemon().api.post('sync', {})
    // It waits for the response's snapshot, and has the same.
    const { problem } = await stage.daemon().api.post('checkpoint', { session: transcript.id })
    if (problem) throw new Error(problem)
  }
  async function used(): Promise<number> {
    const { total, kinds } = await stage.daemon().api.get('storage', {})
    return total - kinds.otherFiles - kinds.writeAheadLog - kinds.freePages
  }

  await turn(0)
  const before = await used()
  for (let number = 1; number <= TURNS; number++) await turn(number)
  const bytes = ((await used()) - before) / TURNS
  return { bytes, log }
}
