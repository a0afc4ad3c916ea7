import { z } from 'zod'
import type { Draft, Host } from '../../agent.ts'
import { withDatabase } from '../database.ts'
import type { Flavour } from '../flavour.ts'
import type { Json } from '../json.ts'
import { databases } from '../locate.ts'
import type { SavedSession } from '../reassemble.ts'
import { notImported, runImport, type SessionFile } from '../session-file.ts'
import { compose, NO_TOKENS } from '../v1/compose.ts'
import { STANDALONE } from '../version.ts'
import { converted } from './convert.ts'
import { sessions } from './database.ts'
import { Reply, startedCalls } from './schema.ts'

/** 2.x goes on with the user's own agent and model, whatever the messages name. */
const ANY_PREFERENCES = { agent: 'build', model: { providerID: 'none', modelID: 'none' } }

/** What an import takes of a session of either version. The directory and the project become the command's own. */
const Kept = z.object({
  id: z.string(),
  parentID: z.string().optional(),
  title: z.string().optional(),
  agent: z.string().optional(),
  model: z.object({ id: z.string(), providerID: z.string(), variant: z.string().optional() }).optional(),
  permissions: z.unknown().optional(),
  time: z.object({ created: z.number() }),
})

export function has(flavour: Flavour, { env }: Host, nativeId: string): boolean {
  return databases(flavour, env).some((path) =>
    withDatabase(path, (each) => each.hasV2 && sessions.byId(each, nativeId)),
  )
}

export async function write(flavour: Flavour, draft: Draft, host: Host): Promise<string> {
  const { info, messages } = compose(flavour, draft, ANY_PREFERENCES, host.cwd, Date.now())
  await draft.onNamed?.(info.id)
  await importOne(flavour, { info, messages: messages.flatMap(converted) }, host)
  return info.id
}

export async function putBack(flavour: Flavour, sessions: readonly SavedSession[], host: Host): Promise<void> {
  for (const session of sessions) await importOne(flavour, fileOf(session), host)
}

/** An import cannot hold an undo, so what was undone stays out. */
function fileOf({ source, info, messages, revert }: SavedSession): SessionFile<Json> {
  const undoneFrom = [...messages.keys()].indexOf(revert?.messageID ?? '')
  return {
    info: { time: { created: source.updatedAt }, ...(info.session_v2 ?? info.session), id: source.nativeId },
    messages: [...messages.values()]
      .slice(0, undoneFrom < 0 ? undefined : undoneFrom)
      .flatMap((each) => (each.type === 'message' ? converted(each) : [each.message]))
      .map(closed),
  }
}

/** An import drops a reply that never ended, such as one that was killed in the middle of a call. */
function closed(message: Json): Json {
  const reply = Reply.safeParse(message).data
  if (!reply || reply.time.completed !== undefined) return message
  const error = { type: 'aborted', message: 'Tool execution interrupted' }
  const calls = startedCalls(reply)
  const content = reply.content.flatMap((each) => {
    if (each.type !== 'tool') return each
    const call = calls.find(({ id }) => id === each.id)
    if (call?.state.status !== 'running') return call ? each : []
    return { ...each, state: { status: 'error', input: call.state.input, error } }
  })
  return { ...message, content, retry: undefined, time: { ...reply.time, completed: reply.time.created } }
}

/** An import is atomic. A private server does it, so none is left behind and the user's own is not disturbed. */
async function importOne(flavour: Flavour, { info, messages }: SessionFile<Json>, host: Host): Promise<void> {
  const kept = Kept.parse(info)
  const required = { projectID: 'global', location: { directory: host.cwd }, cost: 0, tokens: NO_TOKENS }
  const time = { created: kept.time.created, updated: Date.now() }
  await runImport(flavour, ['session', 'import', STANDALONE], { info: { ...kept, ...required, time }, messages }, host)
  // It refuses an id with exit status 0, and `--session` would then open an empty session under that id.
  if (!has(flavour, host, kept.id)) throw notImported(flavour)
}
