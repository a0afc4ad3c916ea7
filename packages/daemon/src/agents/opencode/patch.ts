/** One file's share of a patch in the `*** Begin Patch` format. */
export interface FilePatch {
  type: 'add' | 'update' | 'delete'
  path: string
  movedTo?: string
  /** The lines that the patch names, as they were and as they become. */
  before: string
  after: string
}

const TYPES = { Add: 'add', Update: 'update', Delete: 'delete' } as const

export function parsePatch(patch: string): FilePatch[] {
  const files: FilePatch[] = []
  for (const line of patch.split(/\r?\n/)) {
    const header = Object.entries(TYPES).find(([word]) => line.startsWith(`*** ${word} File:`))
    const named = line.slice(line.indexOf(':') + 1).trim()
    const file = files.at(-1)
    if (header) files.push({ type: header[1], path: named, before: '', after: '' })
    else if (file && line.startsWith('*** Move to:')) file.movedTo = named
    else if (file) {
      if (/^[ -]/.test(line)) file.before += `${line.slice(1)}\n`
      if (/^[ +]/.test(line)) file.after += `${line.slice(1)}\n`
    }
  }
  return files
}
