/** Like `matchAll`, which copies its pattern on each call: on short texts, that costs more than the search. */
export function matchesOf(global: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = []
  global.lastIndex = 0
  for (let match = global.exec(text); match; match = global.exec(text)) matches.push(match)
  return matches
}
