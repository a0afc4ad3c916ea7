// The copy of a handoff in an agent's memory folder. The index and the daily log are the user's files too.
import { lstatSync, readFileSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { unlessMissing } from '@handshake/core/errors'
import { deleteFile, readText, writeText } from '@handshake/core/user-file'
import { oneLine } from '../../model/text.ts'
import type { Topic, TopicStatus } from '../../model/topic.ts'
import { localTime } from './dates.ts'
import { renderDocument } from './document.ts'
import { newlineOf, withStatus } from './front-matter.ts'

const OBJECTIVE_LENGTH = 100

export function handoffsFolder(memory: string): string {
  return join(memory, 'handoffs')
}

/** Differs whenever the file may have changed. */
export function stampOf(file: string): string {
  const { size, mtimeMs } = statSync(file)
  return `${size}:${mtimeMs}`
}

/** Writes a new file, numbered if the topic already has one of that day, and gives its path. */
export function writeHandoffFile(memory: string, topic: Topic, filed: readonly Topic[]): string {
  for (let number = 1; ; number++) {
    const name = `${localTime(topic.savedAt).day}-${topic.slug}${number > 1 ? `-${number}` : ''}.md`
    const file = join(handoffsFolder(memory), name)
    if (lstatSync(file, { throwIfNoEntry: false }) || filed.some((each) => each.file === file)) continue
    writeText(file, renderDocument(topic))
    return file
  }
}

export function writeStatus(file: string, status: TopicStatus): void {
  const text = readText(file)
  if (text !== undefined) writeText(file, withStatus(text, status))
}

export function addToIndex(file: string, { name, body }: Topic): void {
  appendLine(
    indexOf(file),
    `- ${link(name, `handoffs/${basename(file)}`)} — ${oneLine(body.objective, OBJECTIVE_LENGTH)}`,
  )
}

export function addToDailyLog(file: string, topic: Topic): void {
  const line = `- ${localTime(topic.savedAt).clock} ${link(topic.name, `../handoffs/${basename(file)}`)}`
  appendLine(dailyLogOf(file, topic), line)
}

export function removeFromIndex(file: string): void {
  removeLine(indexOf(file), `handoffs/${basename(file)}`)
}

/** Deletes a handoff's file, and the two lines that Handshake wrote about it. */
export function deleteHandoffFile(file: string, topic: Topic): void {
  removeFromIndex(file)
  removeLine(dailyLogOf(file, topic), `../handoffs/${basename(file)}`)
  deleteFile(file)
}

function indexOf(file: string): string {
  return join(dirname(file), '..', 'MEMORY.md')
}

function dailyLogOf(file: string, { savedAt }: Topic): string {
  return join(dirname(file), '..', 'daily', `${localTime(savedAt).day}.md`)
}

function link(name: string, target: string): string {
  return `[Handoff: ${name.replace(/[\\[\]<>`]/g, '\\$&')}](${target})`
}

function appendLine(path: string, line: string): void {
  const text = readText(path) ?? ''
  const newline = newlineOf(text)
  writeText(path, text + (/(^\uFEFF?|[\r\n])$/.test(text) ? '' : newline) + line + newline)
}

/** Only a line of Handshake's own form goes, not one in which the user links to the same file. */
function removeLine(path: string, target: string): void {
  if (!unlessMissing(() => readFileSync(path))?.includes(target)) return
  const text = readText(path)
  const ours = /(?<=^\uFEFF?)- (?:\d\d:\d\d )?\[Handoff: (?:\\.|[^\\\]\r\n])*\]\(([^)]*)\).*(?:\r\n?|\n)?/gm
  const rest = text?.replace(ours, (line, linked) => (linked === target ? '' : line))
  if (rest !== undefined && rest !== text) writeText(path, rest)
}
