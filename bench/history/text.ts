import { type Random, seeded, times } from './random.ts'

const GLUE = 'the to a and is of in that it for this with not now so be on we but when should if from then'.split(' ')
const TERMS = `error file test value name type user data result request config path index item state list response id
  key message options update create handler token session cache query build parse server client event string context
  field model route schema module import stream buffer render props order account payment queue worker retry timeout
  status header body table column migration login email password permission role project task job logger format filter
  count limit offset page view component layout theme button input form validate resolve connect fetch load save delete
  remove merge branch commit version package install deploy socket channel record entry node parent child source target
  length size range date price invoice customer product cart search upload image address missing invalid`.split(/\s+/)
const SYLLABLES = `al an ar ba ca co con de di el en er ex fi ga im in is la li lo ma me mo na ni or pa per po pro ra re
  ri ro sa se si so sta ta ter ti to tra un ur va ver`.split(/\s+/)
const RARE_WORDS = 40_000
const CODE_FILES = 3000

/** Invented prose, code and logs, with a long tail of rare words. */
export interface Text {
  prose(random: Random, words: number): string
  code(random: Random, lines: number): string[]
  log(random: Random, lines: number): string
  path(random: Random): string
}

export function createText(): Text {
  const source = seeded(0)
  const rare = times(RARE_WORDS, () => times(source.between(2, 4), () => source.pick(SYLLABLES)).join(''))
  const words = [...TERMS, ...rare]
  const word = (random: Random): string => random.common(words)
  const path = (random: Random): string => `src/${random.common(TERMS)}/${word(random)}-${word(random)}.ts`

  function prose(random: Random, count: number): string {
    const end = (): string => (random.next() < 0.08 ? '. ' : ' ')
    return times(count, () => (random.next() < 0.45 ? random.common(GLUE) : word(random)) + end()).join('')
  }

  /** Each file keeps to its own few names, which is what makes real code compress. */
  function file(random: Random): string[] {
    const names = times(60, () => word(random) + times(random.between(0, 2), () => capital(word(random))).join(''))
    const name = (): string => random.common(names)
    const type = (): string => capital(name())
    const statements = [
      () => `  const ${name()} = await ${name()}.${name()}(${name()}, { ${name()}: ${random.between(0, 500)} })`,
      () => `  if (!${name()}.${name()}) {\n    throw new ${type()}Error('${prose(random, 5)}')\n  }`,
      () => `  // ${prose(random, 10)}`,
      () => `  for (const ${name()} of ${name()}) {\n    ${name()}.push(${name()}[${name()}])\n  }`,
      () => `  this.${name()} = ${name()}?.${name()} ?? "${word(random)}"`,
      () => `  const ${name()} = ${name()}.map((${name()}) => ${name()}.${name()})`,
    ]
    const body = (): string => times(random.between(2, 9), () => random.pick(statements)()).join('\n')
    const imports = times(5, () => `import { ${type()}, ${name()} } from '../${path(random)}'`)
    const functions = times(
      10,
      () => `\nexport async function ${name()}(${name()}: ${type()}) {\n${body()}\n  return ${name()}\n}`,
    )
    return [...imports, ...functions].join('\n').split('\n')
  }

  const corpus = times(CODE_FILES, () => file(source)).flat()
  return {
    prose,
    path,
    code(random, lines) {
      const start = random.between(0, corpus.length - lines)
      return corpus.slice(start, start + lines)
    },
    log(random, lines) {
      const shapes = [
        () => ` ✓ ${path(random)} > ${prose(random, 6)}${random.between(1, 900)}ms`,
        () => `${path(random)}:${random.between(1, 400)}:${random.pick(corpus)}`,
        () => `    at ${word(random)} (${path(random)}:${random.between(1, 400)}:${random.between(1, 80)})`,
      ]
      return times(lines, random.pick(shapes)).join('\n')
    },
  }
}

function capital(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1)
}
