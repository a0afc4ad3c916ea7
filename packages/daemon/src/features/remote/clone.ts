import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { namesIn } from '@handshake/core/files'
import { type GitCall, gitIn } from '../../system/git/run.ts'
import { BRANCHES } from './transport.ts'

/** A file is stored as NAME.age.0, NAME.age.1 and so on, which bounds memory and suits any host's size limit. */
const PIECE_BYTES = 4 * 1024 * 1024
const PIECE_ENTRY = /^100644 blob (\w+)\t(\w+)\.age\.(\d+)$/

const ANONYMOUS = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Handshake'],
    [`GIT_${role}_EMAIL`, 'handshake@invalid'],
    [`GIT_${role}_DATE`, '2000-01-01T00:00:00Z'],
  ]),
)

export interface StoredFile {
  name: string
  /** The blobs that it is made of, in order. */
  pieces: string[]
}

/** The bare repository in the home. It is only a cache of the remote, and holds only ciphertext. */
export interface Clone {
  /** Each branch's last commit. */
  branches(): Promise<Map<string, string>>
  setBranch(branch: string, commit: string): Promise<void>
  /** The commits that lead to `tip`, oldest first. */
  history(tip: string): Promise<string[]>
  filesOf(commit: string): Promise<StoredFile[]>
  read(file: StoredFile): AsyncIterable<Buffer>
  write(name: string, bytes: AsyncIterable<Uint8Array>): Promise<StoredFile & { bytes: number }>
  /** A commit holds only the files that it brings, so its size does not grow with the history. */
  commit(files: readonly StoredFile[], parent?: string): Promise<string>
}

export async function openClone(path: string, env: Environment): Promise<Clone> {
  mkdirSync(path, { recursive: true, mode: 0o700 })
  removeLocks(path)
  const bare = gitIn(path, { env, config: ['core.compression=0', 'core.looseCompression=0'] })
  const git = async (args: string[], call?: GitCall): Promise<Buffer> =>
    (await bare(args, { ...call, variables: { ...ANONYMOUS, GIT_DIR: path } })).stdout
  const text = async (args: string[], call?: GitCall): Promise<string> => (await git(args, call)).toString().trim()
  const lines = async (args: string[]): Promise<string[]> => (await text(args)).match(/.+/g) ?? []
  await git(['init', '--bare'])

  return {
    async branches() {
      const refs = await lines(['for-each-ref', '--format=%(refname:lstrip=3) %(objectname)', BRANCHES])
      return new Map(refs.map((ref) => [ref.slice(0, ref.indexOf(' ')), ref.slice(ref.indexOf(' ') + 1)]))
    },
    setBranch: async (branch, commit) => void (await git(['update-ref', `${BRANCHES}/${branch}`, commit])),
    history: (tip) => lines(['rev-list', '--reverse', '--first-parent', tip]),
    async filesOf(commit) {
      const entries = (await lines(['ls-tree', commit])).flatMap((line) => {
        const [, blob, name, place] = PIECE_ENTRY.exec(line) ?? []
        return blob && name ? [{ blob, name, place: Number(place) }] : []
      })
      const files = new Map<string, string[]>()
      for (const { blob, name } of entries.sort((a, b) => a.place - b.place)) {
        files.set(name, [...(files.get(name) ?? []), blob])
      }
      return [...files].map(([name, pieces]) => ({ name, pieces }))
    },
    async *read({ pieces }) {
      for (const blob of pieces) yield await git(['cat-file', 'blob', blob], { maxOutputBytes: 2 * PIECE_BYTES })
    },
    async write(name, bytes) {
      const file = { name, pieces: [] as string[], bytes: 0 }
      for await (const input of inPieces(bytes)) {
        file.pieces.push(await text(['hash-object', '-w', '--stdin'], { input }))
        file.bytes += input.length
      }
      return file
    },
    async commit(files, parent) {
      const entries = files.flatMap(({ name, pieces }) =>
        pieces.map((blob, place) => `100644 blob ${blob}\t${name}.age.${place}\n`),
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

async function* inPieces(bytes: AsyncIterable<Uint8Array>): AsyncIterable<Buffer> {
  let held: Uint8Array[] = []
  let size = 0
  for await (const chunk of bytes) {
    held.push(chunk)
    size += chunk.length
    if (size < PIECE_BYTES) continue
    yield Buffer.concat(held)
    held = []
    size = 0
  }
  if (size > 0) yield Buffer.concat(held)
}
