import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Environment, userHome } from '@handshake/core/environment'
import { entriesOf } from '../native-files.ts'

/** `<id>.jsonl` or `<id>.txt`: alone, in a folder of the same name, or in its parent's `subagents`. */
const TRANSCRIPT =
  /^(.*)\/\.cursor\/projects\/([^/]+)\/agent-transcripts\/(?:([^/]+)\/(subagents\/)?)?(\w[\w-]*)\.(?:jsonl|txt)$/s

/** What a transcript's path tells. */
export interface Place {
  home: string
  slug: string
  id: string
  parent?: string
}

export function cursorFolder(env: Environment): string {
  return join(userHome(env), '.cursor')
}

export function placeOf(path: string): Place | undefined {
  const [, home, slug, folder, subagents, id] = TRANSCRIPT.exec(path) ?? []
  if (home === undefined || !slug || !id || (folder && !subagents && folder !== id)) return undefined
  return { home, slug, id, parent: subagents && folder }
}

/** Where the command line keeps a chat's `store.db` and `meta.json`. Its workspace's folder is named by a hash. */
export function chatFolder({ home, id }: Place): string | undefined {
  const chats = join(home, '.cursor', 'chats')
  const workspaces = entriesOf(chats).map(({ name }) => join(chats, name))
  return [...workspaces, join(home, '.cursor', 'acp-sessions')]
    .map((folder) => join(folder, id))
    .find((folder) => existsSync(join(folder, 'store.db')))
}

export function editorDatabase({ home }: Place): string | undefined {
  return ['.config', 'Library/Application Support']
    .map((folder) => join(home, folder, 'Cursor', 'User', 'globalStorage', 'state.vscdb'))
    .find(existsSync)
}
