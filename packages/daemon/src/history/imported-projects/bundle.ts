import type { Environment } from '@handshake/core/environment'
import { messageOf } from '@handshake/core/errors'
import type { Logger } from 'pino'
import { ObjectId } from '../../model/identity.ts'
import type { Snapshot } from '../../model/snapshot.ts'
import { SHA1_LENGTH } from '../../system/git/objects.ts'
import { gitIn } from '../../system/git/run.ts'

const MAX_BUNDLE_BYTES = 32 * 2 ** 20

/** A git bundle with one head. */
export interface Bundle {
  head: string
  /** The commits that a repository must have already. */
  prerequisites: string[]
  pack: Buffer
}

/**
 * The commits up to a snapshot's HEAD that no remote has, for a snapshot that was taken on this machine. If they are too
 * large or cannot be read, there is no bundle and `warn` is told why.
 */
export async function bundleOf(
  { env, log }: { env: Environment; log: Pick<Logger, 'warn'> },
  { root, head }: Pick<Snapshot, 'root' | 'head'>,
  warn: (message: string) => void = () => {},
): Promise<Buffer | undefined> {
  if (head === null) return undefined
  try {
    // With one thread the same commits give the same bytes, so they are stored and sent once.
    const git = gitIn(root, { env, config: ['pack.threads=1'] })
    const listed = await git(['rev-list', '--boundary', ObjectId.parse(head), '--not', '--remotes', '--'])
    if (listed.stdout.length === 0) return undefined
    const prerequisites = Array.from(listed.stdout.toString().matchAll(/^-(\w+)/gm), ([, oid = '']) => oid)
    // `git bundle create` takes only commits that a ref names, and the snapshot's HEAD may have none by now.
    const { stdout: pack } = await git(['pack-objects', '--stdout', '--revs', '--thin', '--delta-base-offset', '-q'], {
      input: [head, ...prerequisites.map((oid) => `^${oid}`), ''].join('\n'),
      maxOutputBytes: MAX_BUNDLE_BYTES,
    })
    const bundle = formatBundle({ head, prerequisites, pack })
    if (bundle.length > MAX_BUNDLE_BYTES) throw new Error(`they take more than ${MAX_BUNDLE_BYTES} bytes`)
    return bundle
  } catch (error) {
    const message = `The unpushed commits of ${root} are left out, so push them with git. Cause: ${messageOf(error)}`
    log.warn(message)
    warn(message)
    return undefined
  }
}

function formatBundle({ head, prerequisites, pack }: Bundle): Buffer {
  const signature = head.length === SHA1_LENGTH ? ['# v2 git bundle'] : ['# v3 git bundle', '@object-format=sha256']
  const lines = [...signature, ...prerequisites.map((oid) => `-${oid} `), `${head} HEAD`]
  return Buffer.concat([Buffer.from(`${lines.join('\n')}\n\n`), pack])
}

/** Reads what `bundleOf` writes. The pack is not looked into. */
export function parseBundle(bytes: Buffer): Bundle | undefined {
  const end = bytes.indexOf('\n\n')
  const lines = bytes.toString('latin1', 0, Math.max(end, 0)).split('\n')
  const head = lines.at(-1)?.replace(/ HEAD$/, '') ?? ''
  const prerequisites = lines.flatMap((line) => /^-(\S*)/.exec(line)?.[1] ?? [])
  const isSound = [head, ...prerequisites].every((oid) => ObjectId.safeParse(oid).success)
  if (!isSound || !/^# v[23] git bundle$/.test(lines[0] ?? '')) return undefined
  return { head, prerequisites, pack: bytes.subarray(end + 2) }
}
