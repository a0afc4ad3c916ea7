// Edits TOML a whole statement at a time, since the parser keeps neither comments nor positions.
// Libraries that edit in place cannot undo it: toml-patch drops a user's comment with a table, toml-edit-js every CR.

import { isDeepStrictEqual } from 'node:util'
import { isObject } from '@handshake/core/files'
import { parse, stringify, TomlError } from 'smol-toml'
import type { Fields } from './addition.ts'
import type { Entries } from './entries.ts'

/** A table header or a pair, with the full key that it defines, or else a comment or blank line. */
interface Statement {
  text: string
  key?: string[]
}

const STRING = String.raw`"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'`
const TOKEN = new RegExp(String.raw`${STRING}|#[^\n]*|[[\]{}\n]`, 'g')
const UP_TO_VALUE = new RegExp(`^(?:${STRING}|[^="'])+=`)

export const tomlEntries: Entries = {
  get: (text, key) =>
    key.reduce<unknown>((value, name) => (isObject(value) ? value[name] : undefined), parseToml(text)),
  set(before, key, fields) {
    const lineBreak = before.includes('\r\n') ? '\r\n' : '\n'
    const ended = before === '' || before.endsWith('\n') ? before : before + lineBreak
    const statements = statementsOf(ended)
    const lines = (values: Fields): string => `${stringify(values).trimEnd()}\n`.replaceAll('\n', lineBreak)

    let header = statements.find((each) => isDeepStrictEqual(each.key, key))
    if (!header) {
      header = { text: `${ended && lineBreak}[${key.join('.')}]${lineBreak}` }
      statements.push(header)
    }
    for (const [name, value] of Object.entries(fields)) {
      const pair = statements.find((each) => isDeepStrictEqual(each.key, [...key, name]))
      if (pair) pair.text = lines({ [name]: value })
      else header.text += lines({ [name]: value })
    }
    const text = statements.map((each) => each.text).join('')
    if (!holds(text, key, fields)) throw notATable(key)
    return text
  },
  remove(before, key, original) {
    const belongs = (each: Statement | undefined): boolean => isDeepStrictEqual(each?.key?.slice(0, key.length), key)
    const text = statementsOf(before)
      .filter((each, index, all) => !belongs(each) && !(each.text.trim() === '' && belongs(all[index + 1])))
      .map((each) => each.text)
      .join('')
    if (tomlEntries.get(text, key) !== undefined) throw notATable(key)
    return original === undefined && text.trim() === '' ? undefined : text
  },
}

function holds(text: string, key: readonly string[], fields: Fields): boolean {
  try {
    return Object.entries(fields).every(([name, value]) =>
      isDeepStrictEqual(tomlEntries.get(text, [...key, name]), value),
    )
  } catch (error) {
    if (error instanceof SyntaxError) return false
    throw error
  }
}

function notATable(key: readonly string[]): SyntaxError {
  return new SyntaxError(`"${key[0]}" is not written as [tables]`)
}

function parseToml(text: string): unknown {
  try {
    return parse(text.replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' })
  } catch (error) {
    // The parser's own message quotes the file, which may hold keys.
    throw error instanceof TomlError ? new SyntaxError(`invalid TOML on line ${error.line}`) : error
  }
}

/** Only for valid TOML. */
function statementsOf(document: string): Statement[] {
  let table: string[] = []
  return [...logicalLines(document)].map((text) => {
    const code = text.trimStart()
    if (code === '' || code.startsWith('#')) return { text }
    if (!code.startsWith('['))
      return { text, key: [...table, ...onlyKey(parseToml(`${UP_TO_VALUE.exec(code)?.[0]} 0`))] }
    table = onlyKey(parseToml(code))
    return { text, key: table }
  })
}

/** Splits after the line breaks that are in no string, array or inline table. */
function* logicalLines(text: string): Iterable<string> {
  let [start, depth] = [0, 0]
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '[' || token === '{') depth++
    if (token === ']' || token === '}') depth--
    if (token !== '\n' || depth > 0) continue
    yield text.slice(start, index + 1)
    start = index + 1
  }
  if (start < text.length) yield text.slice(start)
}

function onlyKey(value: unknown): string[] {
  return isObject(value) ? Object.entries(value).flatMap(([name, inner]) => [name, ...onlyKey(inner)]) : []
}
