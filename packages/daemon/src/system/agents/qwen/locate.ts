import { join } from 'node:path'
import type { Source, Transcripts } from '../agent.ts'
import { type FileLayout, fileTranscripts } from '../file-layout.ts'
import { describeFile, pullLines } from '../jsonl-file.ts'
import { entriesOf } from '../native-files.ts'
import { strayFiles } from '../stray-files.ts'
import { subagentAt } from '../subagent-files.ts'
import { outputsBeside, projectsFolder } from './folders.ts'

const TRANSCRIPT = /^(.*)\/([^/]+)\/(?:chats(?:\/archive)?\/([\da-f-]{32,36})|subagents\/([^/]+)\/[^/]+)\.jsonl$/i
/** A session's other files are named `ID.KIND.json` or `ID.KIND.jsonl`. */
const KNOWN_PATH =
  /^[^/]+\/(?:chats\/(?:archive\/)?[\da-f-]{32,36}\.(?:jsonl|[\w-]+\.jsonl?)|memory|subagents|workflows)$/i

const layout: FileLayout = {
  roots: (env) => [projectsFolder(env)],
  places: ['*/chats', '*/chats/archive', '*/subagents/*'],
  isTranscript: (path) => path.endsWith('.jsonl'),
  sourceAt,
  candidates(env, nativeId) {
    const root = projectsFolder(env)
    const folders = nativeId.includes('/') ? ['subagents'] : ['chats', 'chats/archive']
    return entriesOf(root).flatMap(({ name }) =>
      folders.flatMap((folder) => sourceAt(join(root, name, folder, `${nativeId}.jsonl`)) ?? []),
    )
  },
  subagentsOf: ({ path, nativeId }) =>
    path.replace(TRANSCRIPT, (_, root, name) => join(root, name, 'subagents', nativeId)),
}

export const transcripts: Transcripts = {
  ...fileTranscripts(layout),
  pull: (source, cursor) => pullLines(source.path, cursor),
  strays: (env, search) => strayFiles(projectsFolder(env), (path) => KNOWN_PATH.test(path), search),
}

function sourceAt(path: string): Source | undefined {
  const [, root, , nativeId, parentId = ''] = TRANSCRIPT.exec(path) ?? []
  const file = root && describeFile(path)
  if (!file) return undefined
  const identity = nativeId ? { nativeId } : subagentAt(path, parentId)
  return identity && { ...file, ...identity, sideFolder: outputsBeside(root) }
}
