import { HandshakeError } from '@handshake/core/errors'
import type { App } from '../app.ts'
import { markCheckpoint } from '../checkpoints/mark.ts'
import { directoryHere } from '../elsewhere/locate.ts'
import { projectOf, worktreeRoot } from '../git/project.ts'
import { gather } from '../handoff/gather.ts'
import { gitStateNow } from '../handoff/git-state.ts'
import type { Reply } from '../mcp/tool.ts'
import type { Checkpoint } from '../model/checkpoint.ts'
import type { Session } from '../model/session.ts'
import { oneLine } from '../model/text.ts'
import { slugOf, type Topic } from '../model/topic.ts'
import { knownSecrets } from '../redact/known-secrets.ts'
import { redact } from '../redact/redact.ts'
import { putTopic, topicsFiledIn } from '../store/topics.ts'
import { absentFrom, commitsIn, namedPaths } from './check.ts'
import { compose, hasWork } from './compose.ts'
import { addToDailyLog, addToIndex, handoffsFolder, stampOf, writeHandoffFile } from './memory-files.ts'
import { flattened, type TopicInput } from './notes.ts'
import { memoryOf, NAME_LENGTH, readEdits } from './read-edits.ts'
import { attempt, retire, viewTopic } from './topics.ts'

const WORDS_IN_NAME = 6

export interface SavedTopic {
  topic: Topic
  checkpoint: Checkpoint
  /** What went wrong with the memory files. */
  problems: string[]
}

/** Saves a topic handoff with its checkpoint, and says so to an agent. */
export async function saveTopic(app: App, session: Session, input: TopicInput): Promise<Reply> {
  const saved = await storeTopic(app, session, input)
  if (!saved) return { text: 'This session has no work to hand off, so no handoff was saved.', data: { saved: false } }
  const { topic, checkpoint, problems } = saved
  const view = viewTopic(topic)
  const location = topic.file ?? app.home.database
  const firstStep = oneLine(topic.body.howToResume, 400)
  const resume = `Say "pick up where I left off" or "/handoff resume" in any agent.${firstStep && ` Then: ${firstStep}`}`
  return {
    text: [
      `Saved the handoff "${topic.name}", with checkpoint ${checkpoint.id} of session ${session.id}.`,
      `Location: ${location}`,
      `Objective: ${view.objective}`,
      `Pending items: ${view.pending}`,
      `To resume: ${resume}`,
      ...problems,
    ].join('\n'),
    data: { saved: true, ...view, id: checkpoint.id, location, resume, problems },
  }
}

/** Nothing is saved, not even the checkpoint, when there is no work to hand off. */
export async function storeTopic(app: App, session: Session, input: TopicInput): Promise<SavedTopic | undefined> {
  const cwd = directoryHere(app.db, session)
  if (!cwd) {
    throw new HandshakeError(
      'DIRECTORY_NOT_FOUND',
      `Session ${session.id} has no directory, so its handoff would belong to no project.`,
      'Make a checkpoint without a topic.',
    )
  }
  const root = worktreeRoot(cwd) ?? cwd
  const gathered = await gather(app, session, { git: gitStateNow(cwd, app.env) })
  const flat = flattened(input)
  if (!hasWork(flat, gathered.handoff)) return undefined

  const commits = (await commitsIn(app, root, 'HEAD', '--')) ?? []
  const checkpoint = await markCheckpoint(app, session, { ...flat, decisions: [flat.decisions ?? []].flat() })
  // Redacted before anything is cut or turned into a file name, which would hide a secret from the redactor.
  const clean = redact({ notes: flat, handoff: gathered.handoff, commits }, knownSecrets(gathered.conversation)).value
  const body = compose(clean.notes, clean.handoff, root, clean.commits)
  const fromObjective = oneLine(body.objective, NAME_LENGTH).split(' ').slice(0, WORDS_IN_NAME).join(' ')
  const name = oneLine(clean.notes.topic ?? '', NAME_LENGTH) || fromObjective || 'handoff'

  const project = session.project ?? projectOf(cwd)
  readEdits(app, project)
  const topic = putTopic(app.db, {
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
    absent: absentFrom(root, namedPaths(body), app.env),
  })
  const superseding = retire(app, topic, 'superseded', topic)
  const copied = copyToMemory(app, topic)
  return { topic: copied.topic, checkpoint, problems: [...superseding, ...copied.problems] }
}

function copyToMemory(app: App, stored: Topic): { topic: Topic; problems: string[] } {
  const memory = memoryOf(app, stored.project)
  let topic = stored
  if (!memory) return { topic, problems: [] }
  const problems = attempt('write its memory file', () => {
    const file = writeHandoffFile(memory, stored, topicsFiledIn(app.db, handoffsFolder(memory)))
    topic = putTopic(app.db, { ...stored, file, stamp: stampOf(file) })
  })
  const { file } = topic
  if (file) {
    problems.push(...attempt('update MEMORY.md', () => addToIndex(file, stored)))
    problems.push(...attempt('update the daily log', () => addToDailyLog(file, stored)))
  }
  return { topic, problems }
}
