import { existsSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import type { Source, Transcripts } from '../agent.ts'
import { despiteFailures } from '../despite-failures.ts'
import { type FileLayout, fileTranscripts } from '../file-layout.ts'
import { describeFile } from '../jsonl-file.ts'
import { entriesOf } from '../native-files.ts'
import { strayFiles } from '../stray-files.ts'
import { contentsOf, isKnown } from './contents.ts'
import { pull } from './pull.ts'
import { copilotFolder } from './settings.ts'
import { workspaceFile } from './workspace.ts'

const TRANSCRIPT = 'events.jsonl'
const AWAITED_SESSIONS = 4
const KNOWN_PATH =
  /^[^/]+\/(?:events\.jsonl|workspace\.yaml|session\.db.*|plan\.md|checkpoints|files|research|rewind-[^/]*)$/

export function transcriptOf(env: Environment, nativeId: string): string {
  return join(rootOf(env), nativeId, TRANSCRIPT)
}

function rootOf(env: Environment): string {
  return join(copilotFolder(env), 'session-state')
}

const layout: FileLayout = {
  roots: (env) => [rootOf(env)],
  places: ['*'],
  isTranscript: (path) => basename(path) === TRANSCRIPT,
  sourceAt,
  candidates: (env, nativeId) => [sourceAt(transcriptOf(env, nativeId)) ?? []].flat(),
}
const sessions = fileTranscripts(layout)

export const transcripts: Transcripts = {
  list: (env) => despiteFailures(sessions.list(env), withSubagents),
  find(env, nativeId, path) {
    const [own = '', subagent] = nativeId.split('/')
    const session = sessions.find(env, own, path)
    if (!session || subagent === undefined) return session
    return [...withSubagents(session)].find((source) => source.nativeId === nativeId)
  },
  at(env, path) {
    const isWorkspace = path === workspaceFile(path)
    return sessions.at(env, isWorkspace ? dirname(path) : path).flatMap((session) => [...withSubagents(session)])
  },
  folders: (env, recent) => [...sessions.folders(env, recent), ...awaited(env)],
  pull,
  strays: (env, search) => strayFiles(rootOf(env), (path) => KNOWN_PATH.test(path), search),
}

function sourceAt(path: string): Source | undefined {
  const file = layout.isTranscript(path) ? describeFile(path) : undefined
  if (!file) return undefined
  const stamp = `${file.stamp} ${describeFile(workspaceFile(path))?.stamp}`
  return { ...file, stamp, nativeId: basename(dirname(path)) }
}

function* withSubagents(session: Source): Generator<Source> {
  yield session
  const { inode, subagents = [] } = contentsOf(session.path) ?? {}
  for (const [id, { callId, lastSeen }] of [...subagents]) {
    const parent = { nativeId: session.nativeId, callId }
    yield { ...session, nativeId: `${session.nativeId}/${id}`, stamp: `${inode}:${lastSeen}`, parent }
  }
}

/** The newest folders without a transcript. Copilot makes one as it starts, and the transcript with the first prompt. */
function awaited(env: Environment): string[] {
  return entriesOf(rootOf(env))
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
    .map(({ name }) => transcriptOf(env, name))
    .filter((path) => !isKnown(path) && !existsSync(path))
    .map(dirname)
    .map((folder) => ({ folder, time: statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((one, other) => other.time - one.time)
    .slice(0, AWAITED_SESSIONS)
    .map(({ folder }) => folder)
}
