import { pathFromBytes } from '../../model/snapshot.ts'
import { toRecords } from '../../system/git/records.ts'
import type { Git } from '../../system/git/run.ts'

/** How git would turn working files into committed ones. */
export interface Conversion {
  /** False where the file system's executable bits mean nothing. */
  trustsModes: boolean
  convertsLineEnds(path: string): boolean
}

export async function readConversion(git: Git, paths: readonly string[]): Promise<Conversion> {
  if (paths.length === 0) return { trustsModes: true, convertsLineEnds: () => false }
  const input = toRecords(paths)
  const [config, attributes] = await Promise.all([
    git(['config', '--list', '-z']),
    git(['check-attr', '-z', '--stdin', 'text', 'eol'], { input }),
  ])
  const settings = config.stdout.toString().split('\0')
  const isOn = (key: string): boolean | undefined => {
    const setting = settings.findLast((each) => each === key || each.startsWith(`${key}\n`))
    return setting === undefined ? undefined : !/\n(false|no|off|0|)$/i.test(setting)
  }
  const automatic = isOn('core.autocrlf') ?? false

  const converted = new Set<string>()
  const answers = attributes.stdout.toString('latin1').matchAll(/([^\0]+)\0text\0([^\0]*)\0[^\0]+\0eol\0([^\0]*)\0/g)
  for (const [, path = '', text, eol] of answers) {
    const converts = text === 'unspecified' ? automatic || eol === 'lf' || eol === 'crlf' : text !== 'unset'
    if (converts) converted.add(pathFromBytes(Buffer.from(path, 'latin1')))
  }
  return { trustsModes: isOn('core.filemode') ?? true, convertsLineEnds: (path) => converted.has(path) }
}

export function withoutCarriageReturns(bytes: Buffer): Buffer {
  return Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')
}
