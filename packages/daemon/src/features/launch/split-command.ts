const PIECE = /'(?<single>[^']*)'|"(?<double>(?:[^"\\]|\\.)*)"|\\(?<escaped>.)|(?<plain>[^\s'"\\]+)/gs
const WORD = /(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\])+/gs

/** The words of a command line, with a shell's quoting and none of its expansions. Nothing when a quote is left open. */
export function splitCommand(line: string): string[] | undefined {
  if (line.replace(WORD, '').trim() !== '') return undefined
  return (line.match(WORD) ?? []).map((word) => [...word.matchAll(PIECE)].map(unquote).join(''))
}

function unquote({ groups = {} }: RegExpMatchArray): string {
  return groups.single ?? groups.double?.replace(/\\(["\\])/g, '$1') ?? groups.escaped ?? groups.plain ?? ''
}
