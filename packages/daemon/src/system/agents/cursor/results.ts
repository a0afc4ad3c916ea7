// A transcript's calls have no ids, so they are paired with a store's by what they do.
import { isObject } from '@handshake/core/files'

export interface Call {
  /** The prompt of its turn. */
  prompt: string
  name: string
  input: unknown
}

export interface Result {
  output: string
  isError: boolean
}

/** What one of Cursor's stores adds to a transcript. */
export interface Stored {
  cwd?: string
  title?: string
  model?: string
  calls: (Call & { result?: Result })[]
}

/** The editor's store has its own names for the tools and their fields. */
const FAMILIES = [
  { name: /^(?:Shell$|run_terminal_c)/, fields: ['command'] },
  { name: /^(?:Read$|read_file)/, fields: ['path', 'targetFile'] },
  { name: /^(?:Write$|StrReplace$|edit_file|search_replace$|write$)/, fields: ['path', 'relativeWorkspacePath'] },
  { name: /^(?:Grep$|ripgrep_raw_search$)/, fields: ['pattern'] },
  { name: /^(?:Glob$|glob_file_search$)/, fields: ['glob_pattern', 'globPattern'] },
]

/**
 * Each call's result, where there is no doubt. Like calls are paired in order, within their turn or else the session,
 * and only if both sides have as many: the result of another run of the tests would be worse than none.
 */
export function resultsOf(calls: readonly Call[], stored: Stored['calls']): (Result | undefined)[] {
  function pairedBy(keyOf: (call: Call) => string): (Result | undefined)[] {
    const [ours, theirs] = [indexesBy(calls, keyOf), indexesBy(stored, keyOf)]
    const results: (Result | undefined)[] = []
    for (const [key, indexes] of ours) {
      const twins = theirs.get(key)
      if (twins?.length !== indexes.length) continue
      for (const [at, index] of indexes.entries()) results[index] = stored[twins[at] ?? -1]?.result
    }
    return results
  }
  const inTurn = pairedBy((call) => JSON.stringify([call.prompt, signatureOf(call)]))
  const inSession = pairedBy(signatureOf)
  return calls.map((_, index) => inTurn[index] ?? inSession[index])
}

function indexesBy(calls: readonly Call[], keyOf: (call: Call) => string): Map<string, number[]> {
  const indexes = new Map<string, number[]>()
  for (const [index, key] of calls.map(keyOf).entries()) {
    const alike = indexes.get(key)
    if (alike) alike.push(index)
    else indexes.set(key, [index])
  }
  return indexes
}

function signatureOf({ name, input }: Call): string {
  const family = FAMILIES.find((each) => each.name.test(name))
  const subject = isObject(input) && family?.fields.map((field) => input[field]).find(Boolean)
  return JSON.stringify(subject ? [String(family?.name), subject] : [name, input])
}

/** A result is text, or an object with the text in one of a few fields. */
export function resultFrom(value: unknown, failed: boolean): Result {
  const { output, contents, exitCode, rejected } = isObject(value) ? value : {}
  const text = [output, contents, value].find((each) => typeof each === 'string') ?? JSON.stringify(value) ?? ''
  return { output: text, isError: failed || Boolean(exitCode || rejected) || /^Exit code: [1-9]/.test(text) }
}
