import type { JSX } from 'preact'
import { useMemo, useRef } from 'preact/hooks'
import type { SessionView } from '../../src/history/sessions/view.ts'
import { isHandshakes, isNote } from '../../src/model/marks.ts'
import type { Output } from '../data/api.ts'
import { type Place, sessionLink } from '../shell/route.ts'
import { FromMessage } from '../text/linked-words.tsx'
import { Fold } from '../ui/fold.tsx'
import { More } from '../ui/more.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { Time } from '../ui/time.tsx'
import { arrange, type Entry } from './entries.ts'
import { PartView } from './part.tsx'
import { useScrolling } from './scrolling.ts'
import { NoteTitle, Speaker } from './speaker.tsx'
import { type Page, type Stretch, useStretch, withRewound } from './stretch.ts'
import { Subagent } from './subagent.tsx'
import { ToolCallView } from './tool-call.tsx'

interface Props {
  session: SessionView
  subagents: Output<'session'>['subagents']
  at: Place['message']
}

export function Conversation(props: Props): JSX.Element {
  const stretch = useStretch(props.session.id, props.at)
  return (
    <Loaded from={stretch}>
      {(page) =>
        page.messages.length === 0 ? (
          <Empty icon="list" title="No messages yet">
            <p>They appear here as they are saved.</p>
          </Empty>
        ) : (
          <Messages {...props} page={page} stretch={stretch} />
        )
      }
    </Loaded>
  )
}

function Messages({ session, subagents, at, page, stretch }: Props & { page: Page; stretch: Stretch }): JSX.Element {
  const list = useRef<HTMLElement>(null)
  const { entries, results } = useMemo(() => arrange(withRewound(page)), [page.messages])
  useScrolling(list, page, at)

  function article({ message, speaker }: Entry): JSX.Element {
    const { id, role, parts, createdAt, live } = message
    const holdsLinked = parts.some(
      (part) => part.type === 'tool_call' && at !== undefined && results.get(part)?.message === at,
    )
    const linked = id === at || holdsLinked
    const spoken = parts.some(({ type }) => type === 'text')
    return (
      <article
        id={`message-${id}`}
        class="message"
        data-role={isHandshakes(message) ? 'handshake' : role}
        data-stop={spoken || linked || undefined}
        tabIndex={-1}
        aria-current={linked}
      >
        {speaker && (
          <header>
            <Speaker message={message} speaker={speaker} />
            {!live && <span class="pill">rewound</span>}
            {createdAt && (
              <a href={sessionLink(session.id, { message: id })} tabIndex={-1}>
                <Time at={createdAt} exact />
              </a>
            )}
          </header>
        )}
        {parts.map((part, index) =>
          part.type === 'tool_call' ? (
            <ToolCallView
              key={index}
              call={part}
              result={results.get(part)?.result}
              resultIn={results.get(part)?.message}
              cwd={session.cwd}
              subagents={subagents.filter(({ callId }) => callId === part.id)}
              startOpen={linked}
            />
          ) : part.type === 'text' && isNote(message, part) ? (
            <Fold key={index} summary={<NoteTitle agent={message.agent} text={part.text} />} startOpen={linked}>
              <PartView part={part} startOpen={linked} />
            </Fold>
          ) : (
            <PartView key={index} part={part} startOpen={linked} />
          ),
        )}
      </article>
    )
  }

  return (
    <section ref={list} class="conversation" aria-label="Conversation">
      {page.previous !== null && <More label="Load earlier messages" of={stretch} load={stretch.loadEarlier} />}
      {entries.map((entry) => (
        <FromMessage key={entry.message.id} id={entry.message.id}>
          {article(entry)}
        </FromMessage>
      ))}
      {page.next !== null && <More label="Load later messages" of={stretch} load={stretch.loadLater} />}
      {page.next === null &&
        subagents.filter(({ callId }) => !callId).map((each) => <Subagent key={each.id} session={each} />)}
    </section>
  )
}
