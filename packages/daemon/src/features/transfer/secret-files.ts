import { type Snapshot, withContents } from '../../model/snapshot.ts'
import { privateKeySpans } from '../../system/redact/private-keys.ts'
import { readBlob } from '../../system/store/blobs.ts'
import type { Database } from '../../system/store/database.ts'

const SECRET_NAMES = [
  /(^|\/)(\.env([._-][^/]*)?|[^/]+\.env|\.envrc|\.dev\.vars)$/i,
  /(^|\/)(\.(npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials)|id_(rsa|dsa|ecdsa|ed25519)(_sk)?)$/i,
  /(^|\/)\.?(credentials|secrets?)(\.(json|ya?ml|toml|ini|txt))?$/i,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate)$/i,
]
const SAMPLE = /\.(example|sample|template|dist)$/i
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

function hasSecretName(path: string): boolean {
  return !SAMPLE.test(path) && SECRET_NAMES.some((name) => name.test(path))
}

function holdsKey(bytes: Buffer | undefined): boolean {
  if (!bytes?.includes('PRIVATE KEY') && !bytes?.includes('AGE-SECRET-KEY')) return false
  const text = bytes.toString('latin1')
  return AGE_KEY.test(text) || privateKeySpans(text).length > 0
}
