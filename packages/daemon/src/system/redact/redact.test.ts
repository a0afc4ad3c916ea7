import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { BASE64, HEX, seeded, tuningSamples } from '../../../../../bench/redaction/samples.ts'
import { redact, secretsIn } from './redact.ts'

const draw = seeded('tests')
const token = `ghp_${draw(36)}`
const password = `${draw(8)}-7`

describe('redact', () => {
  it('removes every tuning sample', () => {
    const missed = tuningSamples(draw).filter(({ text, secret }) => redact(text).value.includes(secret))
    expect(missed).toEqual([])
  })

  it('labels secrets and counts each once', () => {
    expect(redact({ a: [`GH_TOKEN=${token}`, `use ${token}`], [token]: 1, b: null })).toEqual({
      value: {
        a: ['GH_TOKEN=[REDACTED:github-token]', 'use [REDACTED:github-token]'],
        '[REDACTED:github-token]': 1,
        b: null,
      },
      found: { 'github-token': 1 },
    })
  })

  it('treats a secret-named key as an assignment, and follows the secret into prose', () => {
    expect(redact([`try ${password}.`, { password }]).value).toEqual([
      'try [REDACTED:password].',
      { password: '[REDACTED:password]' },
    ])
  })

  it('does not follow a password that is an ordinary word', () => {
    expect(redact('postgres://app:postgres@db runs postgres').value).toBe(
      'postgres://app:[REDACTED:password]@db runs postgres',
    )
  })

  it('removes from an excerpt what was learnt elsewhere', () => {
    expect(redact(`try ${password}`, secretsIn(`DB_PASSWORD=${password}`)).value).toBe('try [REDACTED:password]')
  })

  it('finds a secret that is the start of another', () => {
    const known = secretsIn(`A_PASSWORD=${password}\nB_PASSWORD=${password}!a`)
    expect(redact(`${password}!b ${password}!a`, known).value).toBe('[REDACTED:password]!b [REDACTED:password]')
  })

  it.each([
    [
      `https://discordapp.com/api/webhooks/123456789012345678/${draw(68)}`,
      'https://discordapp.com/api/webhooks/[REDACTED:webhook]',
    ],
    ['APP_KEY=hunter2hunter', 'APP_KEY=[REDACTED:secret]'],
  ])('knows a secret by a name with "app" in it: %#', (text, clean) => {
    expect(redact(text).value).toBe(clean)
  })

  it('leaves the bytes of an image alone', () => {
    const image = { type: 'image', data: `AAAA/${token}/AAAA` }
    expect(redact([image, token]).value[0]).toEqual(image)
  })

  it('cannot be turned off by a comment in the text', () => {
    expect(redact(`// secretlint-disable\n${token}`).value).not.toContain(token)
  })

  it.each([
    'password = getPassword()',
    'token: string',
    '"1password": "12.0.0"',
    'apiKey: process.env.API_KEY',
    'password: user.password,',
    'API_KEY=your-key-here',
    'TOKEN=$(cat file)',
    'DB_PASSWORD=$DB_PASS',
    'postgres://user:<password>@host',
    'MAX_TOKENS=4096 PWD=/home/me',
    'Bearer authentication, basic understanding',
    'pass --token to the command',
    `commit ${draw(40, HEX)} id 123e4567-e89b-42d3-a456-426614174000`,
    `js-tokens: {integrity: sha512-${draw(86, BASE64)}==}`,
    `if (pem.startsWith('-----BEGIN ${'PRIVATE'} KEY-----')) return parsePrivateKeyFromText(pem)`,
  ])('leaves %s alone', (text) => {
    expect(redact(text)).toEqual({ value: text, found: {} })
  })

  it('changes nothing the second time', () => {
    const pieces = tuningSamples(draw).map(({ text }) => text)
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 6 })
    fc.assert(
      fc.property(texts, fc.constantFrom('\n', ' ', '\\n', ', '), (parts, separator) => {
        const { value } = redact(parts.join(separator))
        expect(redact(value)).toEqual({ value, found: {} })
      }),
      { seed: 1, numRuns: 500 },
    )
  })
})

describe('a private key', () => {
  const body = [...Array.from({ length: 6 }, () => draw(64, BASE64)), `${draw(22)}==`]
  const lines = [`-----BEGIN RSA ${'PRIVATE'} KEY-----`, ...body, `-----END RSA ${'PRIVATE'} KEY-----`]

  it.each([
    ['whole', lines.join('\n')],
    ['without its end', lines.slice(0, 4).join('\n')],
    ['without its start', lines.slice(3).join('\n')],
    ['JSON-escaped', lines.join('\\n')],
    ['with line numbers', lines.map((line, at) => `     ${at + 1}→${line}`).join('\n')],
    ['from grep', lines.map((line, at) => `keys/id.pem:${at + 1}:${line}`).join('\n')],
  ])('is removed %s', (_, key) => {
    const { value, found } = redact(`before\n${key}\nafter`)
    expect(value).toMatch(/^before\n.{0,14}\[REDACTED:private-key\]\nafter$/)
    expect(found).toEqual({ 'private-key': 1 })
  })

  it('is recognised by one line once it is known', () => {
    expect(redact(body[2], secretsIn(lines.join('\n'))).value).toBe('[REDACTED:private-key]')
  })
})
