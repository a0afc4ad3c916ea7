import { join } from 'node:path'
import { codeOf } from '@handshake/core/errors'
import { withSnapshot } from '../sqlite-file.ts'
import { chatFacts, readChat } from './chat-store.ts'
import { readComposer } from './editor-store.ts'
import { chatFolder, editorDatabase, type Place } from './places.ts'
import type { Stored } from './results.ts'

/** What Cursor shows until there is a name, and for a model of its own choice. */
const PLACEHOLDERS = ['New Agent', 'New Chat', 'default']

/** What the command line's store, or else the editor's, knows of a session. */
export function storedOf(place: Place): Stored {
  const [chat, editor] = [chatFolder(place), editorDatabase(place)]
  const facts = chat ? chatFacts(chat) : {}
  const stored = unlessClosed(() => {
    if (chat) return withSnapshot(join(chat, 'store.db'), readChat)
    return editor ? withSnapshot(editor, (db, has) => readComposer(db, place.id, has('composerHeaders'))) : undefined
  })
  const given = (...values: (string | undefined)[]) => values.find((each) => each && !PLACEHOLDERS.includes(each))
  return {
    cwd: given(facts.cwd, stored?.cwd),
    title: given(facts.title, stored?.title),
    model: given(stored?.model),
    calls: stored?.calls ?? [],
  }
}

/** A store that is locked, damaged, closed to us or of a new layout costs only what it would have added. */
function unlessClosed<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch (error) {
    if (codeOf(error) === undefined) throw error
    return undefined
  }
}
