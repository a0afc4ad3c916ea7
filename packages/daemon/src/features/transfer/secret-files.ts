import { dirname, join } from 'node:path'
import { type Snapshot, withContents } from '../../model/snapshot.ts'
import type { Exclusion } from '../../system/exclusion.ts'
import { privateKeySpans } from '../../system/redact/private-keys.ts'
import { hasSecretName } from '../../system/redact/secret-names.ts'
import { readBlob } from '../../system/store/blobs.ts'
import type { Database } from '../../system/store/database.ts'

const AGE_KEY = /AGE-SECRET-KEY-1[A-Z\d]{58}/

/** A snapshot that names its secret files but does not hold them, so that a rewind leaves them alone. */
export function withoutSecretFiles(db: Database, snapshot: Snapshot): { snapshot: Snapshot; leftOut: string[] } {
  const leftOut = new Set<string>()
  const clean = withContents(snapshot, (content, path) => {
    if (!('hash' in content && (hasSecretName(path) || holdsKey(readBlob(db, content.hash))))) return content
    leftOut.add(path)
    return { size: content.size, omitted: 'secret' }
  })
  return { snapshot: clean, leftOut: [...leftOut] }
}

function holdsKey(bytes: Buffer | undefined): boolean {
  if (!bytes?.includes('PRIVATE KEY') && !bytes?.includes('AGE-SECRET-KEY')) return false
  const text = bytes.toString('latin1')
  return AGE_KEY.test(text) || privateKeySpans(text).length > 0
}

/** An excluded directory may lie inside a worktree that is not excluded. Not even its files' names are sent. */
export function withoutExcludedFiles(exclusion: Exclusion, snapshot: Snapshot): Snapshot {
  if (exclusion.isEmpty()) return snapshot
  const folders = new Set(snapshot.changes.map(({ path }) => dirname(path)))
  const excluded = new Set([...folders].filter((folder) => exclusion.covers(join(snapshot.root, folder))))
  return { ...snapshot, changes: snapshot.changes.filter(({ path }) => !excluded.has(dirname(path))) }
}
