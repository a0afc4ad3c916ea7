import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import type { Agent } from '../agents/agent.ts'
import type { App } from '../app.ts'
import { repair } from '../handoff/repair.ts'
import type { Session } from '../model/session.ts'
import { unabridger } from '../sessions/whole-messages.ts'
import { markCarried, messagesOf } from '../store/messages.ts'
import { openSession, updateSession } from '../store/sessions.ts'
import { callerEnvironment, createHost, existingDirectory } from './host.ts'
import { findOriginal } from './original.ts'

export interface RestoreOptions {
  dir?: string
  env?: Environment
}

export interface Restored {
  agent: string
  nativeId: string
  cwd: string
  command: string[]
  mode: 'native' | 'resumed' | 'put-back'
}

/** Makes a session resumable in an agent. Everything that can be refused is checked before anything is written. */
export async function restoreSession(
  app: App,
  session: Session,
  agent: Agent,
  options: RestoreOptions,
): Promise<Restored> {
  const { db, log } = app
  if (session.messageCount === 0) {
    throw new HandshakeError(
      'SESSION_EMPTY',
      `Session ${session.id} has no messages yet.`,
      'Choose another from `handshake list`.',
    )
  }
  const cwd = existingDirectory(options.dir ?? session.cwd)
  const host = createHost(agent, callerEnvironment(app.env, agent, options.env), cwd, (message) =>
    log.warn({ agent: agent.name }, message),
  )
  const outcome = (mode: Restored['mode'], nativeId: string): Restored => ({
    ...{ agent: agent.name, nativeId, cwd, mode },
    command: [agent.executable, ...agent.writer.resumeArguments(nativeId, cwd)],
  })

  const original = options.dir === undefined ? findOriginal(db, session, agent, host) : undefined
  if (original) {
    await original.prepare()
    return outcome(original.mode, session.nativeId)
  }

  const messages = messagesOf(db, session.id)
  const compaction = messages.findLastIndex(({ parts }) => parts.some(({ type }) => type === 'summary'))
  const history = repair(messages.slice(Math.max(0, compaction)).map(unabridger(db, session.id)))
  const nativeId = await agent.writer.write(
    { title: session.title ?? 'Restored session', branch: session.branch ?? undefined, history },
    host,
  )

  await app.capture.refresh({ agent: agent.name, nativeId }, agent.transcripts.find(host.env, nativeId)?.path)
  db.transaction(() => {
    const copy = openSession(db, agent.name, nativeId, Date.now())
    updateSession(db, { ...copy, restoredFrom: session.id, restoredHead: session.head })
    markCarried(db, copy.id)
  })
  return outcome('native', nativeId)
}
