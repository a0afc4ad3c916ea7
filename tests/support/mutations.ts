// Ways to spoil one JSON record, for fuzzing.
import fc from 'fast-check'

export interface Mutation {
  /** `retype` gives a field a value of another JSON type. `reshape` may leave a valid record that means something else. */
  kind: 'bytes' | 'retype' | 'reshape'
  apply(record: Buffer): Buffer
}

const place = fc.noBias(fc.nat())
const nested = (depth: number) => `${'['.repeat(depth)}${']'.repeat(depth)}`

const mutation = (kind: Mutation['kind'], description: unknown[], apply: Mutation['apply']) => ({
  kind,
  apply,
  [fc.toStringMethod]: () => `${kind} ${JSON.stringify(description).slice(0, 200)}`,
})

const noise = fc.oneof(
  fc.uint8Array({ maxLength: 8 }).map((bytes) => Buffer.from(bytes)),
  fc
    .constantFrom('', '"', '\\', '{', '}', '\n', '\r', '\0\0\0\0', '\ufeff', '\\ud800')
    .map((text) => Buffer.from(text)),
)

export const byteMutations = fc
  .tuple(place, fc.constantFrom(0, 1, 4, 200, Number.POSITIVE_INFINITY), noise)
  .map(([at, removed, added]) =>
    mutation('bytes', [at, `${removed}`, [...added]], (record) => {
      const start = at % record.length
      return Buffer.concat([record.subarray(0, start), added, record.subarray(start + removed)])
    }),
  )

/** Every field of a value, at any depth, as its holder and its key. */
function fieldsOf(value: unknown): [holder: object, key: string][] {
  if (typeof value !== 'object' || value === null) return []
  return Object.entries(value).flatMap(([key, item]) => [[value, key], ...fieldsOf(item)])
}

/** Gives one field the JSON text that `replace` makes for its value, or removes it. */
function withField(record: Buffer, at: number, replace: (old: unknown) => string | undefined) {
  const root = { record: JSON.parse(`${record}`) }
  const fields = fieldsOf(root)
  const [holder, key] = fields[at % fields.length]
  const json = replace(holder[key])
  holder[key] = json && '<field>'
  return Buffer.from((JSON.stringify(root.record) ?? '').replace('"<field>"', () => json))
}

const retype = fc
  .tuple(place, fc.constantFrom('7', 'true'))
  .map(([at, json]) =>
    mutation('retype', [at, json], (record) =>
      withField(record, at, (old) => (typeof old === typeof JSON.parse(json) ? '"text"' : json)),
    ),
  )

const oddTexts = [
  '',
  ' ',
  '\0',
  '/\0',
  '\ud83d',
  '__proto__',
  'constructor',
  '../../x',
  "' OR 1 --",
  '+275760-09-13T00:00:00Z',
]
const longTexts = ['x', '/a', '<system-reminder>', '[CONTEXT SUMMARY', '\n', ' '].map((piece) => piece.repeat(20_000))
const oddJson = fc.noBias(
  fc.oneof(
    fc.constantFrom(undefined, 'null', '[]', '{}', '[null]', '[{}]', '-1', '0.5', '1e999', '9007199254740993'),
    fc.constantFrom(nested(101), nested(20_000), '{"toString":1}', '{"__proto__":{"type":"x"}}'),
    fc.constantFrom(...oddTexts, ...longTexts, nested(20_000)).map((text) => JSON.stringify(text)),
    fc.json({ maxDepth: 2 }),
  ),
)

const reshape = fc
  .tuple(place, oddJson)
  .map(([at, json]) => mutation('reshape', [at, json], (record) => withField(record, at, () => json)))

export const mutations: fc.Arbitrary<Mutation> = fc.noBias(fc.oneof(byteMutations, retype, reshape, reshape))
