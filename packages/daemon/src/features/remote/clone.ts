import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { namesIn } from '@handshake/core/files'
import { type GitCall, gitIn } from '../../system/git/run.ts'
import { inPieces } from '../transfer/pieces.ts'
import { blobReader, blobWriter, type NewBlob, PIECE_BYTES, type StoredBlob } from './blobs.ts'
import { BRANCHES } from './transport.ts'

/** A file is stored as NAME.age.0, NAME.age.1 and so on, which bounds memory and suits any host's size limit. */
const PIECE_ENTRY = /^100644 blob (\w+) +(\w+)\t(\w+)\.age\.(\d+)$/

const ANONYMOUS = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Handshake'],
    [`GIT_${role}_EMAIL`, 'handshake@invalid'],
    [`GIT_${role}_DATE`, '2000-01-01T00:00:00Z'],
  ]),
)

export interface StoredFile {
  name: string
  bytes: number
  read(): AsyncIterable<Buffer>
}

export interface Written {
  pieces: NewBlob[]
  bytes: number
}

export type NewFile = Written & { name: string }

/** The bare repository in the home. It is only a cache of the remote, and holds only ciphertext. */
export interface Clone {
  /** Each branch's last commit. */
  branches(): Promise<Map<string, string>>
  setBranch(branch: string, commit: string): Promise<void>
  /** The commits that lead to `tip`, oldest first. */
  history(tip: string): Promise<string[]>
  filesOf(commit: string): Promise<StoredFile[]>
  write(bytes: AsyncIterable<Uint8Array>): Promise<Written>
  /** Gives git what `write` still holds. A commit does that too. */
  flush(): Promise<void>
  /** A commit holds only the files that it brings, so its size does not grow with the history. */
  commit(files: readonly NewFile[], parent?: string): Promise<string>
}

export async function openClone(path: string, env: Environment): Promise<Clone> {
  mkdirSync(path, { recursive: true, mode: 0o700 })
  removeLocks(path)
  const bare = gitIn(path, { env, config: ['core.compression=0', 'core.looseCompression=0', 'pack.compression=0'] })
  const git = async (args: string[], call?: GitCall): Promise<Buffer> =>
    (await bare(args, { ...call, variables: { ...ANONYMOUS, GIT_DIR: path } })).stdout
  const text = async (args: string[], call?: GitCall): Promise<string> => (await git(args, call)).toString().trim()
  const lines = async (args: string[]): Promise<string[]> => (await text(args)).match(/.+/g) ?? []
  await git(['init', '--bare'])
  const writer = blobWriter(git)

  return {
    async branches() {
      const refs = await lines(['for-each-ref', '--format=%(refname:lstrip=3) %(objectname)', BRANCHES])
      return new Map(refs.map((ref) => [ref.slice(0, ref.indexOf(' ')), ref.slice(ref.indexOf(' ') + 1)]))
    },
    setBranch: async (branch, commit) => void (await git(['update-ref', `${BRANCHES}/${branch}`, commit])),
    history: (tip) => lines(['rev-list', '--reverse', '--first-parent', tip]),
    async filesOf(commit) {
      const entries = (await lines(['ls-tree', '--long', commit])).flatMap((line) => {
        const [, id, size, name, place] = PIECE_ENTRY.exec(line) ?? []
        return id && name ? [{ blob: { id, size: Number(size) || 0 }, name, place: Number(place) }] : []
      })
      const files = new Map<string, StoredBlob[]>()
      for (const { blob, name } of entries.sort((a, b) => a.place - b.place)) {
        files.set(name, [...(files.get(name) ?? []), blob])
      }
      const readBlob = blobReader(git, [...files.values()].flat())
      return Array.from(files, ([name, pieces]) => ({
        name,
        bytes: pieces.reduce((sum, { size }) => sum + size, 0),
        async *read() {
          for (const blob of pieces) yield await readBlob(blob)
        },
      }))
    },
    async write(bytes) {
      const written: Written = { pieces: [], bytes: 0 }
      for await (const piece of inPieces(bytes, PIECE_BYTES)) {
        written.pieces.push(await writer.put(piece))
        written.bytes += piece.length
      }
      return written
    },
    flush: writer.flush,
    async commit(files, parent) {
      await writer.flush()
      const entries = files.flatMap(({ name, pieces }) =>
        pieces.map(({ id }, place) => `100644 blob ${id}\t${name}.age.${place}\n`),
      )
      const tree = await text(['mktree'], { input: entries.join('') })
      return text(['commit-tree', '--no-gpg-sign', '-m', 'Sync', ...(parent ? ['-p', parent] : []), tree])
    },
  }
}

/** One job uses the clone at a time, so a lock there was left by a git that was killed. */
function removeLocks(clone: string): void {
  for (const folder of [clone, join(clone, BRANCHES)]) {
    const locks = namesIn(folder).filter((name) => name.endsWith('.lock'))
    for (const name of locks) rmSync(join(folder, name))
  }
}
