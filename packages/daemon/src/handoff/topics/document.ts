// A topic handoff as Markdown with front matter, which people also write and edit.
import type { Topic, TopicBody } from '../../model/topic.ts'
import { parseBody, renderBody } from './body.ts'
import { type FrontMatter, renderFrontMatter, splitFrontMatter } from './front-matter.ts'

export function renderDocument(topic: Topic): string {
  return `${renderFrontMatter(topic)}\n\n# Handoff: ${topic.name}\n\n${renderBody(topic.body)}\n`
}

export function parseTopic(text: string): FrontMatter & { body: TopicBody } {
  const { rest, ...front } = splitFrontMatter(text)
  return { ...front, body: parseBody(rest) }
}
