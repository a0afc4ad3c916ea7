import type { OwnFile } from './addition.ts'
import { type Editor, OWN_FILE_MARK } from './installation.ts'

export function ownFileEditor({ purpose, content }: OwnFile): Editor {
  return {
    summary: purpose,
    add(text) {
      if (text === undefined || text.includes(OWN_FILE_MARK)) return content
      throw new SyntaxError('it is in the way, and Handshake did not write it')
    },
    remove: (text) => (text.includes(OWN_FILE_MARK) ? undefined : text),
  }
}
