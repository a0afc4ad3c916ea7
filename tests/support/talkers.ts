import { appendFileSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { dayFolder, localDay, localStamp } from '../../packages/daemon/src/system/agents/codex/rollout-files.ts'
import { claimChatsFolder, geminiFolder } from '../../packages/daemon/src/system/agents/gemini/projects.ts'
import { fileName, sessionFolder } from '../../packages/daemon/src/system/agents/pi/locate.ts'
import { projectFolder } from '../../packages/daemon/src/system/agents/qwen/folders.ts'
import { toLines } from '../../packages/daemon/src/system/agents/records.ts'
import { claudeTranscript } from './claude-transcript.ts'
import * as codex from './codex-rollouts.ts'
import { hermesDatabase } from './hermes-database.ts'
import { uuid } from './ids.ts'
import { opencodeDatabase, text } from './opencode-database.ts'
import type { Sandbox } from './sandbox.ts'
import { put } from './scratch.ts'

/** `eventInCommand` is for an agent whose payload does not name its event. */
export type HookPayload = Record<string, unknown> & { eventInCommand?: string }

/** A session that a test plays, in any agent's format. */
export interface Talker {
  agent: string
  id: string
  /** Its transcript, if it has one to itself. */
  path?: string
  /** Every prompt and reply so far. */
  said: string[]
  prompt(words: string): void
  reply(words: string): void
  /** The payloads of its hooks. */
  hooks: Record<'prompt' | 'response' | 'end', HookPayload>
}

export const AGENTS = ['claude-code', 'codex', 'gemini', 'pi', 'copilot', 'qwen', 'opencode', 'hermes']

/** Gives the way to begin sessions in a sandbox's project. `now` is the agents' clock. */
export function talkers({ home, project: cwd, env }: Sandbox, now = () => Date.now()) {
  const iso = () => new Date(now()).toISOString()
  const stamp = (path: string) => utimesSync(path, now() / 1000, now() / 1000)
  const databases = {}

  function transcript(path: string, header: object) {
    stamp(put(path, toLines([{ ...header, timestamp: iso() }])))
    return (...records: object[]) =>
      appendFileSync(path, toLines(records.map((each) => ({ ...each, timestamp: iso() }))))
  }
  const hooksOf = (names: string[], payload: (name: string) => object) => {
    const [prompt, response, end] = names.map(payload)
    return { prompt, response, end }
  }
  const commandHooks = (id: string, path?: string, names = ['UserPromptSubmit', 'Stop', 'SessionEnd']) =>
    hooksOf(names, (hook_event_name) => ({ hook_event_name, session_id: id, transcript_path: path, cwd }))

  const formats = {
    'claude-code'(id: string) {
      const { path, prompt, reply } = claudeTranscript(home, cwd, { id, at: now })
      return { path, prompt, reply, hooks: commandHooks(id, path) }
    },
    codex(id: string) {
      const date = new Date(now())
      const path = join(dayFolder(join(home, '.codex'), localDay(date)), `rollout-${localStamp(date)}-${id}.jsonl`)
      const write = transcript(path, codex.header(id, { cwd }))
      return {
        path,
        prompt: (words) => write(codex.event('task_started'), codex.user(words)),
        reply: (words) => write(codex.reply(words), codex.event('task_complete')),
        hooks: commandHooks(id, path),
      }
    },
    gemini(id: string) {
      const path = join(claimChatsFolder(geminiFolder(env), cwd), `session-2026-01-02T10-00-${id.slice(0, 8)}.jsonl`)
      const write = transcript(path, { sessionId: id, startTime: iso(), kind: 'main' })
      return {
        path,
        prompt: (words) => write({ id: uuid(), type: 'user', content: [{ text: words }] }),
        reply: (words) => write({ id: uuid(), type: 'gemini', content: words, model: 'm', thoughts: [] }),
        hooks: commandHooks(id, path, ['BeforeAgent', 'AfterAgent', 'SessionEnd']),
      }
    },
    pi(id: string) {
      const path = join(sessionFolder(env, cwd), fileName(id, iso()))
      const write = transcript(path, { type: 'session', version: 3, id, cwd })
      let count = 0
      const say = (role) => (content) =>
        write({ type: 'message', parentId: count ? `e${count}` : null, id: `e${++count}`, message: { role, content } })
      const events = ['before_agent_start', 'agent_end', 'session_shutdown']
      const hooks = hooksOf(events, (type) => ({ type, sessionId: id, path, cwd }))
      return { path, prompt: say('user'), reply: say('assistant'), hooks }
    },
    copilot(id: string) {
      const path = join(home, '.copilot/session-state', id, 'events.jsonl')
      const write = transcript(path, { type: 'session.start', data: { sessionId: id, context: { cwd } } })
      const say = (type) => (content) => write({ type, data: { content }, id: uuid() })
      const events = ['userPromptSubmitted', 'agentStop', 'sessionEnd']
      const hooks = hooksOf(events, (eventInCommand) => ({ eventInCommand, sessionId: id, cwd }))
      return { path, prompt: say('user.message'), reply: say('assistant.message'), hooks }
    },
    qwen(id: string) {
      const path = join(projectFolder(env, cwd), 'chats', `${id}.jsonl`)
      let leaf = uuid()
      const write = transcript(path, { type: 'system', uuid: leaf, parentUuid: null, sessionId: id, cwd })
      const say = (type) => (text) => {
        const parentUuid = leaf
        leaf = uuid()
        write({ type, uuid: leaf, parentUuid, sessionId: id, cwd, message: { parts: [{ text }] } })
      }
      return { path, prompt: say('user'), reply: say('assistant'), hooks: commandHooks(id, path) }
    },
    opencode(id: string) {
      databases.opencode ??= opencodeDatabase({ home })
      const { db, session } = databases.opencode
      const { prompt, reply } = session(id)
      db.prepare('UPDATE session SET directory = ?, time_updated = ? WHERE id = ?').run(cwd, now(), id)
      const date = (message, more) => {
        const created = now()
        message.update({ ...more, time: { created, completed: more && created } })
        db.prepare('UPDATE message SET time_created = ? WHERE id = ?').run(created, message.id)
      }
      const events = ['session.status', 'session.idle', 'session.closed']
      return {
        prompt: db.transaction((words) => date(prompt(text(words)))),
        reply: db.transaction((words) => date(reply(text(words)), { finish: 'stop' })),
        hooks: hooksOf(events, (type) => ({ type, sessionID: id, directory: cwd })),
      }
    },
    hermes(id: string) {
      databases.hermes ??= hermesDatabase(join(home, '.hermes'))
      const { say } = databases.hermes.session(id, { cwd, started_at: now() / 1000 })
      return {
        // Its reader takes a reply with its prompt's own time for a copy.
        prompt: (words) => say('user', words, { timestamp: (now() - 1) / 1000 }),
        reply: (words) => say('assistant', words, { timestamp: now() / 1000 }),
        hooks: commandHooks(id, undefined, ['pre_llm_call', 'on_session_end', 'on_session_finalize']),
      }
    },
  }

  return (agent: string): Talker => {
    const id = uuid()
    const format = formats[agent](id)
    const said = []
    const noting = (write) => (words: string) => {
      write(words)
      said.push(words)
      if (format.path) stamp(format.path)
    }
    return { ...format, agent, id, said, prompt: noting(format.prompt), reply: noting(format.reply) }
  }
}

/** What each session said, by native id. It takes talkers and stored sessions alike, so that the two can be compared. */
export function saidBy(sessions: { id: string; nativeId?: string; said: string[] }[]) {
  return Object.fromEntries(sessions.map(({ id, nativeId = id, said }) => [nativeId, said]))
}
