import type { JSX } from 'preact'
import type { SessionView } from '../../src/history/sessions/view.ts'
import type { Action, ToolCall, ToolResult } from '../../src/model/message.ts'
import { Code } from '../text/code.tsx'
import { Diff } from '../text/diff.tsx'
import { languageOf } from '../text/highlight.tsx'
import { FromMessage } from '../text/linked-words.tsx'
import { Markdown } from '../text/markdown.tsx'
import { Marked } from '../text/marks.tsx'
import { lineOf, linesOfEdit } from '../text/patch.ts'
import { Fold } from '../ui/fold.tsx'
import { Icon, type IconName } from '../ui/icon.tsx'
import { Result } from './part.tsx'
import { Subagent } from './subagent.tsx'

const GIST_LENGTH = 200

const ICONS: Record<Action['kind'], IconName> = {
  shell: 'terminal',
  read: 'file',
  write: 'pencil',
  edit: 'pencil',
  patch: 'pencil',
  todos: 'list',
  todo: 'list',
  plan: 'list',
  subagent: 'branch',
}

interface Props {
  call: ToolCall
  result: ToolResult | undefined
  /** The id of the message that held the result. */
  resultIn: number | undefined
  cwd: string | null
  subagents: SessionView[]
  startOpen: boolean
}

export function ToolCallView({ call, result, resultIn, cwd, subagents, startOpen }: Props): JSX.Element {
  const fileRead = call.action?.kind === 'read' && result && !result.isError ? call.action.path : undefined
  const summary = (
    <>
      <Icon name={call.action ? ICONS[call.action.kind] : 'spark'} />
      <strong>
        <Marked>{call.name}</Marked>
      </strong>
      <code class="clip">{gistOf(call, cwd).slice(0, GIST_LENGTH)}</code>
      {(result?.isError || result?.declined) && (
        <span class="pill" data-tone={result.declined ? 'waiting' : 'error'}>
          {result.declined ? 'declined' : 'failed'}
        </span>
      )}
    </>
  )
  return (
    <>
      <Fold summary={summary} startOpen={startOpen}>
        <Paths action={call.action} />
        {!fileRead && <Request call={call} />}
        {result && (
          <FromMessage id={resultIn}>
            <Result result={result} language={fileRead && languageOf(fileRead)} />
          </FromMessage>
        )}
      </Fold>
      {subagents.map((session) => (
        <Subagent key={session.id} session={session} />
      ))}
    </>
  )
}

function gistOf({ action, input }: ToolCall, cwd: string | null): string {
  const short = (path: string): string => (cwd && path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : path)
  switch (action?.kind) {
    case 'shell':
      return action.command
    case 'read':
    case 'write':
    case 'edit':
      return short(action.path)
    case 'patch':
      return action.paths.map(short).join(', ')
    case 'todos':
      return `${action.items.filter(({ status }) => status === 'completed').length} of ${action.items.length} done`
    default: {
      const values: unknown[] = typeof input === 'object' && input !== null ? Object.values(input) : [input]
      return values.find((value) => typeof value === 'string') ?? ''
    }
  }
}

/** In full, since the summary has room for only a part. */
function Paths({ action }: Pick<ToolCall, 'action'>): JSX.Element | null {
  const paths = action?.kind === 'patch' ? action.paths : action && 'path' in action ? [action.path] : []
  if (paths.length === 0) return null
  return (
    <p class="muted verbatim">
      <code>
        <Marked>{paths.join('\n')}</Marked>
      </code>
    </p>
  )
}

function Request({ call: { action, input } }: { call: ToolCall }): JSX.Element {
  switch (action?.kind) {
    case 'shell':
      return <Code text={action.command} language="bash" />
    case 'write':
      return <Code text={action.content} language={languageOf(action.path)} />
    case 'edit':
      return <Diff lines={linesOfEdit(action.before, action.after)} language={languageOf(action.path)} />
    case 'patch':
      return <Diff lines={action.patch.split('\n').map(lineOf)} language={languageOf(action.paths[0] ?? '')} />
    case 'plan':
      return <Markdown text={action.text} />
    case 'subagent':
      return <Markdown text={action.task} />
    case 'todos':
      return (
        <ul class="todos">
          {action.items.map(({ text, status }) => (
            <li key={text} data-status={status}>
              <span class="pill">{status.replace('_', ' ')}</span> <Marked>{text}</Marked>
            </li>
          ))}
        </ul>
      )
    default:
      return <Code text={typeof input === 'string' ? input : JSON.stringify(input ?? {}, null, 2)} language="json" />
  }
}
