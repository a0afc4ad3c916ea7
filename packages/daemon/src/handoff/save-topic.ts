import { HandshakeError } from '@handshake/core/errors'
import { type MarkNeeds, markCheckpoint } from '../history/checkpoints/mark.ts'
import { directoryHere } from '../history/imported-projects/locate.ts'
import type { Checkpoint } from '../model/checkpoint.ts'
import type { Session } from '../model/session.ts'
import { oneLine } from '../model/text.ts'
import { slugOf, type Topic } from '../model/topic.ts'
import { projectOf, worktreeRoot } from '../system/git/project.ts'
import { knownSecrets } from '../system/redact/known-secrets.ts'
import { redact } from '../system/redact/redact.ts'
import { putTopic, topicsFiledIn } from '../system/store/topics.ts'
import { absentFrom, commitsIn, namedPaths } from './check-topic.ts'
import { compose, hasWork } from './compose-topic.ts'
import { currentHandoff, type HandoffNeeds } from './gather.ts'
import { gitStateNow } from './git-state.ts'
import { addToDailyLog, addToIndex, handoffsFolder, stampOf, writeHandoffFile } from './topics/memory-files.ts'
import { flattened, type TopicInput } from './topics/notes.ts'
import { memoryOf, NAME_LENGTH, readEdits, type TopicNeeds } from './topics/read-edits.ts'
import { attempt, retire } from './topics/topics.ts'

const WORDS_IN_NAME = 6

export interface SavedTopic {
  topic: Topic
  checkpoint: Checkpoint
  /** What went wrong with the memory files. */
  problems: string[]
}

/** Nothing is saved, not even the checkpoint, when there is no work to hand off. */
export async function storeTopic(
  needs: HandoffNeeds & MarkNeeds,
  session: Session,
  input: TopicInput,
): Promise<SavedTopic | undefined> {
  const cwd = directoryHere(needs.db, session)
  if (!cwd) {
    throw new HandshakeError(
      'DIRECTORY_NOT_FOUND',
      `Session ${session.id} has no directory, so its handoff would belong to no project.`,
      'Make a checkpoint without a topic.',
    )
  }
  const root = worktreeRoot(cwd) ?? cwd
  const gathered = await currentHandoff(needs, session, { git: gitStateNow(cwd, needs.env) })
  const flat = flattened(input)
  if (!hasWork(flat, gathered.handoff)) return undefined

  const commits = (await commitsIn(needs, root, 'HEAD', '--')) ?? []
  const checkpoint = await markCheckpoint(needs, session, { ...flat, decisions: [flat.decisions ?? []].flat() })
  // Redacted before anything is cut or turned into a file name, which would hide a secret from the redactor.
  const clean = redact({ notes: flat, handoff: gathered.handoff, commits }, knownSecrets(gathered.conversation)).value
  const body = compose(clean.notes, clean.handoff, root, clean.commits)
  const fromObjective = oneLine(body.objective, NAME_LENGTH).split(' ').slice(0, WORDS_IN_NAME).join(' ')
  const name = oneLine(clean.notes.topic ?? '', NAME_LENGTH) || fromObjective || 'handoff'

  const project = session.project ?? projectOf(cwd)
  return needs.db.lock.whenFree(() => {
    readEdits(needs, project)
    const topic = putTopic(needs.db, {
      project,
      root,
      name,
      body,
      slug: slugOf(name),
      status: 'active',
      savedAt: Date.now(),
      checkpoint: checkpoint.id,
      session: session.id,
      file: null,
      stamp: null,
      absent: absentFrom(root, namedPaths(body), needs.env),
    })
    const superseding = retire(needs, topic, 'superseded', topic)
    const copied = copyToMemory(needs, topic)
    return { topic: copied.topic, checkpoint, problems: [...superseding, ...copied.problems] }
  })
}

function copyToMemory(needs: TopicNeeds, stored: Topic): { topic: Topic; problems: string[] } {
  const memory = memoryOf(needs, stored.project)
  let topic = stored
  if (!memory) return { topic, problems: [] }
  const problems = attempt('write its memory file', () => {
    const file = writeHandoffFile(memory, stored, topicsFiledIn(needs.db, handoffsFolder(memory)))
    topic = putTopic(needs.db, { ...stored, file, stamp: stampOf(file) })
  })
  const { file } = topic
  if (file) {
    problems.push(...attempt('update MEMORY.md', () => addToIndex(file, stored)))
    problems.push(...attempt('update the daily log', () => addToDailyLog(file, stored)))
  }
  return { topic, problems }
}
