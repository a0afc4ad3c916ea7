import { readFileSync } from 'node:fs'
import { extname } from 'node:path'
import { packageFile } from '@handshake/core/build'
import { unlessMissing } from '@handshake/core/errors'

const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
}

export function readPageFile(name: string): { type: string; text: string } | undefined {
  const type = /^[\w-]+\.\w+$/.test(name) ? TYPES[extname(name)] : undefined
  if (!type) return undefined
  return unlessMissing(() => ({ type, text: readFileSync(packageFile('dist', 'web', name), 'utf8') }))
}
