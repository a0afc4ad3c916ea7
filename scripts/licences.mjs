// The bundles hold other people's code, whose licences must travel with it.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i

/** The licence of every package that has code in the bundles, given esbuild's metafile. */
export function bundledLicences(root, metafile) {
  const sources = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs))
  const folders = new Set(sources.flatMap((source) => source.match(PACKAGE_FOLDER)?.[0] ?? []))
  const entries = [...folders].map((folder) => licenceOf(join(root, folder))).sort()
  return ["Handshake's bundles include these packages.\n", ...entries].join(`\n${'='.repeat(80)}\n`)
}

function licenceOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  const texts = readdirSync(folder)
    .filter((file) => LICENCE_FILE.test(file))
    .sort()
    .map((file) => readFileSync(join(folder, file), 'utf8').trim())
  if (texts.length === 0) {
    if (!license) throw new Error(`${name} ${version} states no licence, so it cannot be bundled.`)
    texts.push(`By ${author?.name ?? author ?? 'its authors'}. The package names its licence and ships no text of it.`)
  }
  return `${name} ${version} (${license ?? 'as below'})\n\n${texts.join('\n\n')}\n`
}
