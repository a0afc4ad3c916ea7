import type { Capture } from '../history/capture/capture.ts'
import { driftSince } from '../history/checkpoints/latest.ts'
import { describeDrift } from '../history/drift/describe.ts'
import type { DriftNeeds } from '../history/drift/drift.ts'
import { ancestryOf } from '../history/sessions/lineage.ts'
import { bullets, paragraphs } from '../model/markdown.ts'
import { ageOf } from '../model/note.ts'
import type { Session } from '../model/session.ts'
import { oneLine } from '../model/text.ts'
import { isoTime } from '../model/time.ts'
import type { ToolReply } from '../model/tool-reply.ts'
import type { Topic } from '../model/topic.ts'
import { redact } from '../system/redact/redact.ts'
import { listSessions } from '../system/store/session-queries.ts'
import { renderBrief } from './brief.ts'
import { type Check, checkTopic, looksFinished } from './check-topic.ts'
import { currentHandoff, gather, type HandoffNeeds, redactedHandoff } from './gather.ts'
import { renderAmongNotes } from './notes/around-topic.ts'
import { renderTimeline } from './notes/render.ts'
import { projectNotes, selectNotes } from './notes/select.ts'
import { localTime } from './topics/dates.ts'
import { activeTopics, everyTopic, isActive, matching, viewTopic } from './topics/topics.ts'

const OFFERED = 10
const BRIEF_BYTES = 7000
const NOTES_SCALE = 0.6
const CONFIRM = 'Tell the user where this stands, and ask them to confirm before you go on.'
const ARCHIVE = 'It is over two weeks old and its work looks committed: suggest archiving it (archive_handoff).'

const VERDICTS: Record<Check['verdict'], string> = {
  matches: 'The working tree matches the handoff.',
  diverged: 'The working tree has diverged from the handoff:',
  unknown: 'The handoff could not be fully checked:',
}

export interface ResumeNeeds extends HandoffNeeds {
  capture: Pick<Capture, 'sync'>
}

export interface ResumeRequest {
  project?: string
  topic?: string
  /** Whether a session is the one that is asking, which has nothing to tell itself. */
  isCaller?(session: Session): boolean
}

/** What there is to pick up: a project's handoffs, or else its latest session and other projects' handoffs. */
export async function resume(needs: ResumeNeeds, { project, topic, isCaller }: ResumeRequest): Promise<ToolReply> {
  const here = project ? activeTopics(needs, project) : []
  const wanted = topic ? matching(here, topic) : here
  if (wanted.length > 0) return presentOrOffer(needs, wanted, project)

  const elsewhere = everyTopic(needs).filter((each) => isActive(each) && each.project !== project)
  const named = topic ? matching(elsewhere, topic) : project ? [] : elsewhere
  if (named.length > 0) return presentOrOffer(needs, named)

  const opening = `There is no active handoff${topic ? ` called "${oneLine(topic, 100)}"` : ''}${project ? ` in ${project}` : ''}.`
  if (here.length > 0) return offer(needs, `${opening} These are active:`, here)
  const session = project ? await latestSession(needs, project, isCaller) : undefined
  const brief = session ? await describeSession(needs, session) : notesIn(needs, project)
  const others = elsewhere.length > 0 ? await offer(needs, 'Other projects have these:', elsewhere) : undefined
  return {
    text: paragraphs(opening, brief, others?.text),
    data: {
      handoffs: [],
      ...others?.data,
      kind: session ? 'session' : others ? 'elsewhere' : 'none',
      sessionId: session?.id,
    },
    advice: brief ? CONFIRM : others?.advice,
    record: !!(brief || others),
  }
}

async function presentOrOffer(needs: DriftNeeds, topics: readonly Topic[], project?: string): Promise<ToolReply> {
  const [only] = topics
  if (only && topics.length === 1) return present(needs, only)
  const choice = await offer(needs, `${topics.length} handoffs are active, newest first:`, topics)
  return { ...choice, text: paragraphs(choice.text, notesIn(needs, project)) }
}

function notesIn({ db }: DriftNeeds, project: string | undefined): string {
  return project ? renderTimeline(redact(selectNotes(db, projectNotes(db, project))).value, [], NOTES_SCALE) : ''
}

async function present(needs: DriftNeeds, topic: Topic): Promise<ToolReply> {
  const [check, suggestArchive] = await Promise.all([checkTopic(needs, topic), looksFinished(needs, topic)])
  const { day, clock } = localTime(topic.savedAt)
  const origin = topic.session ? ` by session ${topic.session}` : ''
  return {
    text: paragraphs(
      `# Handoff: ${topic.name}`,
      `Saved ${day} ${clock} (${ageOf(topic.savedAt)})${origin}, in ${topic.root}.${topic.stamp ? ` File: ${topic.file}` : ''}`,
      VERDICTS[check.verdict],
      bullets(check.findings, 10, 1),
      renderAmongNotes(needs.db, topic),
    ),
    data: { kind: 'handoff', ...viewTopic(topic), ...check, suggestArchive },
    advice: paragraphs(suggestArchive && ARCHIVE, CONFIRM),
    record: true,
  }
}

async function offer(needs: DriftNeeds, opening: string, topics: readonly Topic[]): Promise<ToolReply> {
  const handoffs = await Promise.all(
    topics
      .slice(0, OFFERED)
      .map(async (each) => ({ ...viewTopic(each), suggestArchive: await looksFinished(needs, each) })),
  )
  const lines = handoffs.map(
    ({ topic, project, savedAt, pending, objective, suggestArchive }) =>
      `"${topic}" (${project}, ${localTime(Date.parse(savedAt)).day}, ${pending} pending): ${objective}${suggestArchive ? ` ${ARCHIVE}` : ''}`,
  )
  return {
    text: paragraphs(opening, bullets(lines, OFFERED, 1, topics.length)),
    data: { kind: 'choice', handoffs, total: topics.length },
    advice: 'Ask the user which one to resume, then call resume_handoff with its topic and project.',
    record: true,
  }
}

/** Where the caller is not known, it is told by having a single prompt that is still being answered. */
async function latestSession(
  needs: ResumeNeeds,
  project: string,
  isCaller: ResumeRequest['isCaller'],
): Promise<Session | undefined> {
  await needs.capture.sync()
  for (const session of listSessions(needs.db, { project, limit: OFFERED })) {
    if (isCaller?.(session)) continue
    if (session.status !== 'running') return session
    const { instructions, files } = (await gather(needs, session)).handoff
    if (instructions.length + files.length > 0) return session
  }
  return undefined
}

async function describeSession(needs: HandoffNeeds, session: Session): Promise<string> {
  const found = await driftSince(needs, ancestryOf(needs.db, session), { cwd: session.project ?? undefined })
  const drift = found.drift ? describeDrift(found.drift) : undefined
  return paragraphs(
    `The latest saved session here is ${session.id} (${session.agent}, ${isoTime(session.updatedAt)}).`,
    drift &&
      (drift.length > 0
        ? `The working tree has diverged from it:\n${bullets(drift, 10, 1)}`
        : 'The working tree matches it.'),
    renderBrief(redactedHandoff(await currentHandoff(needs, session)), BRIEF_BYTES),
  )
}
