import type { ComponentChildren, JSX } from 'preact'
import type { Hit } from '../../src/history/search/search.ts'
import { listLink, sessionLink } from '../shell/route.ts'
import { Agent } from '../ui/agent.tsx'
import { Time } from '../ui/time.tsx'
import { RowLink } from './row-link.tsx'

export function HitRow({ hit, query }: { hit: Hit; query: string }): JSX.Element {
  const { kind, role, by, source, live, agent, createdAt } = hit
  return (
    <li>
      <RowLink href={linkTo(hit, query)}>
        <span class="snippet">
          <span class="pill">
            {kind !== 'message' ? kind : by === 'handshake' ? 'Handshake' : role === 'user' ? 'you' : role}
          </span>{' '}
          {marked(hit)}
          {source && <small>{live ? source : `${source}, no longer current`}</small>}
        </span>
        <span class="row-facts">
          <span>{by === 'copied' ? 'An earlier agent' : agent && <Agent name={agent} />}</span>
          <Time at={by === 'copied' ? null : createdAt} />
        </span>
      </RowLink>
    </li>
  )
}

function linkTo({ kind, sessionId, messageId, project }: Hit, words: string): string {
  if (sessionId === null) return listLink({ project: project ?? undefined })
  if (kind === 'message') return sessionLink(sessionId, { message: messageId ?? undefined, words })
  return sessionLink(sessionId, kind === 'note' ? { tab: 'brief', words } : {})
}

function marked({ snippet, highlights }: Hit): ComponentChildren {
  const pieces: ComponentChildren[] = []
  let done = 0
  for (const { start, end } of highlights) {
    pieces.push(snippet.slice(done, start), <mark>{snippet.slice(start, end)}</mark>)
    done = end
  }
  return [...pieces, snippet.slice(done)]
}
