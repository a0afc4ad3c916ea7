import { HandshakeError } from '@handshake/core/errors'
import { unapproved } from './approval.ts'
import { type TemplateNeeds, unknownServers } from './servers.ts'
import { chainOf, inherit, type Template, type TemplateFile } from './templates.ts'

export interface TemplateView extends Template {
  source: TemplateFile['source']
  file: string
  /** False while it, or a parent, is a project's file that awaits approval. */
  approved: boolean
  /** What keeps it from being used. */
  problems: string[]
}

/** Throws when the template or a parent is broken. */
export function describeTemplate(
  needs: TemplateNeeds,
  files: readonly TemplateFile[],
  start: TemplateFile,
): TemplateView {
  const chain = chainOf(files, start)
  return {
    ...inherit(start.name, chain),
    source: start.source,
    file: start.file,
    approved: unapproved(needs.home, chain).length === 0,
    problems: unknownServers(needs, chain).map(({ message, remedy }) => `${message}. ${remedy}`),
  }
}

/** Every template, a broken one with nothing but its problem. */
export function describeTemplates(needs: TemplateNeeds, files: readonly TemplateFile[]): TemplateView[] {
  return files.map((each) => {
    try {
      return describeTemplate(needs, files, each)
    } catch (error) {
      if (!(error instanceof HandshakeError) || error.code !== 'TEMPLATE_INVALID') throw error
      const { name, source, file } = each
      const approved = unapproved(needs.home, [each]).length === 0
      return { ...inherit(name, []), source, file, approved, problems: [error.message] }
    }
  })
}
