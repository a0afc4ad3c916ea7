import { chmodSync, constants, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { copyFile } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { SUBMODULE_MODE } from '../../system/git/modes.ts'
import { fromRecords, toRecords } from '../../system/git/records.ts'
import type { Obstacle } from '../../system/git/refusal.ts'
import { readBlob } from '../../system/store/blobs.ts'
import type { Database } from '../../system/store/database.ts'
import { type DiskFile, fileAt, type Likeness } from './disk.ts'
import type { Moment } from './moment.ts'
import type { StagingFolder } from './staging-folder.ts'

const MAX_POINTER_BYTES = 1024
const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\noid sha256:([0-9a-f]{64})\nsize \d+\n$/

/** A file of some moment: ready in the staging folder, or with the reason why it could not be made. */
export type Replica = Likeness & ({ location: Buffer } | { lacking: Obstacle['reason'] })

/** Makes those of the paths that were files or symlinks at a moment, and whose contents it knows. */
export async function replicate(
  db: Database,
  staging: StagingFolder,
  moment: Moment,
  paths: readonly string[],
): Promise<Map<string, Replica>> {
  const replicas = await checkOut(staging, moment, cleanFiles(moment, paths))
  for (const path of paths) {
    const state = moment.changes.get(path)?.worktree
    if (!state || !('content' in state) || !('hash' in state.content)) continue
    const { hash } = state.content
    const likeness = { hash, isLink: state.kind === 'symlink', mode: state.kind === 'file' ? state.mode & 0o777 : 0 }
    const bytes = readBlob(db, hash)
    replicas.set(path, bytes ? write(staging, likeness, bytes) : { ...likeness, lacking: 'damaged' })
  }
  return replicas
}

function write(staging: StagingFolder, likeness: Likeness, bytes: Buffer): Replica {
  const location = Buffer.from(staging.newPath())
  if (likeness.isLink) symlinkSync(bytes, location)
  else {
    writeFileSync(location, bytes)
    chmodSync(location, likeness.mode)
  }
  return { ...likeness, location }
}

function cleanFiles({ changes, committed }: Moment, paths: readonly string[]): string[] {
  return paths.filter((path) => {
    const entry = committed.get(path)
    return entry && entry.mode !== SUBMODULE_MODE && !changes.has(path)
  })
}

/** The clean files of a moment that git would pass through a filter. */
export async function filteredFiles(staging: StagingFolder, moment: Moment): Promise<string[]> {
  const paths = cleanFiles(moment, [...moment.committed.keys()])
  return [...(await filtersOf(staging, await emptyCheckout(staging, moment), paths)).keys()]
}

type Checkout = Record<'GIT_INDEX_FILE' | 'GIT_WORK_TREE', string>

/** In an empty tree, git converts line endings by the commit's own .gitattributes, not by today's. */
async function emptyCheckout({ git, newPath, newFolder }: StagingFolder, { snapshot }: Moment): Promise<Checkout> {
  const variables = { GIT_INDEX_FILE: newPath(), GIT_WORK_TREE: newFolder() }
  await git(['read-tree', '--no-sparse-checkout', '--no-recurse-submodules', snapshot.head ?? '--empty'], { variables })
  return variables
}

async function checkOut(staging: StagingFolder, moment: Moment, paths: string[]): Promise<Map<string, Replica>> {
  const replicas = new Map<string, Replica>()
  if (paths.length === 0) return replicas
  const variables = await emptyCheckout(staging, moment)
  await staging.git(['checkout-index', '-z', '--stdin'], { variables, input: toRecords(paths) })
  const filters = await filtersOf(staging, variables, paths)
  const lfs = [...filters.values()].includes('lfs') ? await lfsFolder(staging) : ''

  for (const path of paths) {
    const file = await fileAt(variables.GIT_WORK_TREE, path)
    const filter = filters.get(path)
    if (!file) replicas.set(path, { isLink: false, mode: 0, hash: undefined, lacking: 'unsafe' })
    else if (!filter || file.isLink) replicas.set(path, file)
    else if (filter === 'lfs') replicas.set(path, await fromLfs(staging, lfs, file))
    else replicas.set(path, { isLink: false, mode: file.mode, hash: undefined, lacking: 'filter' })
  }
  return replicas
}

/** Git passes over a filter that an attribute names and no setting defines. */
async function filtersOf({ git }: StagingFolder, variables: Checkout, paths: string[]): Promise<Map<string, string>> {
  const filters = new Map<string, string>()
  const keys = fromRecords((await git(['config', '--list', '--name-only', '-z'])).stdout)
  const defined = new Set(keys.flatMap((key) => /^filter\.(.*)\.[^.]+$/s.exec(key)?.[1] ?? []))
  if (defined.size === 0 || paths.length === 0) return filters
  const { stdout } = await git(['check-attr', '--cached', '-z', '--stdin', 'filter'], {
    variables,
    input: toRecords(paths),
  })
  // Each answer is three records: the path, the attribute and its value.
  const answers = fromRecords(stdout)
  for (const [position, path] of paths.entries()) {
    const filter = answers[position * 3 + 2]
    if (filter && defined.has(filter)) filters.set(path, filter)
  }
  return filters
}

async function lfsFolder({ git, root }: StagingFolder): Promise<string> {
  const line = async (...args: string[]): Promise<string> => (await git(args)).stdout.toString().slice(0, -1)
  const common = await line('rev-parse', '--git-common-dir')
  return resolve(root, common, await line('config', '--default', 'lfs', '--get', 'lfs.storage'), 'objects')
}

async function fromLfs({ newPath }: StagingFolder, objects: string, pointer: DiskFile): Promise<Replica> {
  const text = pointer.size <= MAX_POINTER_BYTES ? readFileSync(pointer.location, 'latin1') : ''
  const hash = LFS_POINTER.exec(text.replaceAll('\r\n', '\n'))?.[1]
  // Like git-lfs, leave as it is a file that was committed without a pointer.
  if (!hash) return pointer
  const likeness = { isLink: false, mode: pointer.mode, hash }
  const object = join(objects, hash.slice(0, 2), hash.slice(2, 4), hash)
  if ((await fileAt(dirname(object), basename(object)))?.hash !== hash) return { ...likeness, lacking: 'lfs' }
  const location = Buffer.from(newPath())
  await copyFile(object, location, constants.COPYFILE_FICLONE)
  chmodSync(location, pointer.mode)
  return { ...likeness, location }
}
