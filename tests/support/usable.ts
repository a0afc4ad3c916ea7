import { readFileSync } from 'node:fs'
import { expect } from 'vitest'
import { exportOf } from '../../packages/daemon/src/features/transfer/session-export.ts'
import { carry } from '../../packages/daemon/src/handoff/carry/carry.ts'
import { gather } from '../../packages/daemon/src/handoff/gather.ts'
import { viewMessage, viewSession } from '../../packages/daemon/src/history/sessions/view.ts'
import type { Session } from '../../packages/daemon/src/model/session.ts'
import type { Agent } from '../../packages/daemon/src/system/agents/agent.ts'
import { refusalsOf } from '../agents/model/requests.ts'
import { bytesOf, machine } from './session-exports.ts'

/** Answers as OpenCode and Hermes do when they import a session. */
async function run([command, , file]: string[]) {
  if (command === 'import') return `Imported session: ${JSON.parse(readFileSync(file, 'utf8')).info.id}`
  return command === 'sessions' ? 'Imported Claude Code session as 1' : ''
}

/** A saved session can be shown, searched, restored into an agent, and exported to another home. */
export async function expectUsable(home: ReturnType<typeof machine>, session: Session, into: Agent) {
  const messages = home.conversation(session)
  const shown = JSON.parse(JSON.stringify({ session: viewSession(session), messages: messages.map(viewMessage) }))
  const prompt = shown.messages.find(({ role }) => role === 'user')?.parts.find(({ type }) => type === 'text')
  const [, word] = /(?:^| )([a-z]{4,20}) /.exec(prompt?.text ?? '') ?? []
  if (word) expect(home.found(word)).toBeGreaterThan(0)

  const { conversation, handoff } = await gather(home.app, session)
  const { history } = carry({ ...conversation, handoff, budget: 20_000, redacting: true })
  expect(refusalsOf(history)).toEqual([])
  const host = {
    env: home.app.env,
    cwd: home.folder,
    executable: 'true',
    run,
    version: async () => undefined,
    warn() {},
  }
  await into.writer?.write({ title: session.title ?? '', history }, host)

  const elsewhere = machine()
  const { lines } = await exportOf(home.app, session, { redact: false })
  expect((await elsewhere.apply({ bytes: await bytesOf(lines) })).added.messages).toBe(messages.length)
  elsewhere.db.connection.close()
}
