import { dirname } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { claudeTranscript } from '../../tests/support/claude-transcript.ts'
import type { Figure } from '../figure.ts'
import { median, timed } from '../measure.ts'
import { cachedRepository, type Repository } from '../repositories.ts'
import type { Stage } from '../stage.ts'
import type { Scenario } from './scenario.ts'

const CHANGED = 20
const ROUNDS = 21
const CROWDED_ROUNDS = 5

export const snapshot: Scenario = async (stage) => {
  const large = cachedRepository(50_000, 0)
  const crowded = cachedRepository(CHANGED, 100_000)
  return [
    await againstStatus(stage, large, 'modified'),
    await againstStatus(stage, large, 'staged'),
    await longestAnswer(stage, crowded),
  ]
}

/** Every round edits the files anew, so each snapshot has to read and store them all. */
async function againstStatus(stage: Stage, repository: Repository, state: 'modified' | 'staged'): Promise<Figure> {
  const checkpoint = await checkpointer(stage, repository)
  const job: number[] = []
  const floor: number[] = []
  while (job.length < ROUNDS) {
    editFiles(repository)
    if (state === 'staged') repository.git('add', '--update')
    // A status that may rewrite the index is slower, which would flatter the snapshot.
    floor.push(await timed(() => repository.git('--no-optional-locks', 'status')))
    job.push(await timed(checkpoint))
  }
  return {
    name: `snapshot, 50,000 files, ${CHANGED} ${state}`,
    value: median(job),
    unit: 'ms',
    floor: { name: 'git status', value: median(floor) },
    target: { times: 1.3 },
  }
}

async function longestAnswer(stage: Stage, repository: Repository): Promise<Figure> {
  const checkpoint = await checkpointer(stage, repository)
  const { api } = stage.daemon()
  let [busy, longest] = [true, 0]

  async function takeSnapshots(): Promise<void> {
    try {
      editFiles(repository)
      for (let round = 0; round < CROWDED_ROUNDS; round++) await checkpoint()
    } finally {
      busy = false
    }
  }
  async function keepAsking(): Promise<void> {
    while (busy) {
      longest = Math.max(longest, await timed(() => api.get('sessions', { limit: 1 })))
      await delay(2)
    }
  }

  await Promise.all([takeSnapshots(), keepAsking()])
  return { name: 'longest answer, 100,000 untracked files', value: longest, unit: 'ms', target: { atMost: 100 } }
}

function editFiles(repository: Repository): void {
  for (let index = 0; index < CHANGED; index++) repository.edit(index, Date.now())
}

/** Begins a session in the repository. Each call then takes a checkpoint, and fails unless it holds the changed files. */
async function checkpointer(stage: Stage, { root }: Repository): Promise<() => Promise<void>> {
  const transcript = claudeTranscript(dirname(stage.bin), root)
  transcript.turn('Edit some files', 'Done')
  await stage.handshake(['sync'])
  const { api } = stage.daemon()
  return async () => {
    const { files, problem } = await api.post('checkpoint', { session: transcript.id })
    if (files !== CHANGED) throw new Error(problem ?? `The snapshot holds ${files} files.`)
  }
}
