import { basename, dirname, join } from 'node:path'
import { HandshakeError } from '@handshake/core/errors'
import { readStateFile, writeAtomically } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'
import { shellCommand } from '@handshake/core/shell'
import { hashOf } from '../../model/hash.ts'
import { projectOf } from '../../system/git/project.ts'
import type { TemplateFile } from './templates.ts'

export function templateHash({ text }: TemplateFile): string {
  return hashOf(text)
}

/** Those of a project's own files whose present content the user has not approved. */
export function unapproved(home: Home, files: readonly TemplateFile[]): TemplateFile[] {
  const approvals = readStateFile(home.approvals) ?? {}
  return files.filter((each) => each.source === 'project' && approvals[keyOf(each)] !== templateHash(each))
}

export function requireApproved(home: Home, name: string, chain: readonly TemplateFile[]): void {
  const files = unapproved(home, chain).map(({ file }) => file)
  if (files.length === 0) return
  throw new HandshakeError(
    'TEMPLATE_UNAPPROVED',
    `The template "${name}" uses what the project supplies, and you have not approved it as it is now: ${files.join(', ')}`,
    `Review it with \`${shellCommand(['handshake', 'template', 'approve', name])}\` in that project.`,
  )
}

/** Approves files only as they were shown: one that has been edited since has another hash. */
export function approve(
  home: Home,
  files: readonly TemplateFile[],
  shown: readonly { file: string; hash: string }[],
): TemplateFile[] {
  const approved = shown.map(({ file, hash }) => {
    const found = files.find((each) => each.source === 'project' && each.file === file && templateHash(each) === hash)
    if (found) return found
    throw new HandshakeError(
      'TEMPLATE_UNAPPROVED',
      `${file} has changed since it was shown, so nothing was approved.`,
      'Run `handshake template approve` again.',
    )
  })
  const added = Object.fromEntries(approved.map((each) => [keyOf(each), templateHash(each)]))
  writeAtomically(home.approvals, JSON.stringify({ ...readStateFile(home.approvals), ...added }, null, 2))
  return approved
}

/** The same in every worktree of a project. */
function keyOf({ file }: TemplateFile): string {
  return join(projectOf(dirname(file)), basename(file))
}
