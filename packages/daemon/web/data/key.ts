import { KEY_FRAGMENT, KEY_HEADER } from '../../src/model/page-key.ts'

const STORED_AS = 'key'

/** Moves the key that a sign-in has left in the address to the storage that all of the page's tabs share. */
export function keepKey(): void {
  if (!location.hash.startsWith(KEY_FRAGMENT)) return
  localStorage.setItem(STORED_AS, location.hash.slice(KEY_FRAGMENT.length))
  history.replaceState(null, '', '/')
}

export function keyHeader(): Record<string, string> {
  return { [KEY_HEADER]: localStorage.getItem(STORED_AS) ?? '' }
}
