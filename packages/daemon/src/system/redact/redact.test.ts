import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { everydaySamples } from '../../../../../bench/redaction/everyday-samples.ts'
import { freshSamples } from '../../../../../bench/redaction/fresh-samples.ts'
import { asSaved, BASE64, HEX, seeded, survives, tuningSamples } from '../../../../../bench/redaction/samples.ts'
import { knownSecrets } from './known-secrets.ts'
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
    'sign(secretKey: Uint8Array): Uint8Array',
    'BARE_KEY = /[A-Za-z0-9_-]+/;',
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

const ran = (command: string, output: string) => asSaved({ kind: '', secret: '', command, text: output })

describe('everyday secrets', () => {
  it('are removed from connection strings, credential files, arguments and output', () => {
    const samples = [...everydaySamples(draw), ...freshSamples(draw).filter(({ text }) => !text.includes('pgbouncer'))]
    const missed = samples.filter((sample) => survives(sample, redact(asSaved(sample)).value))
    expect(missed).toEqual([])
  })

  it.each([
    ['cat web.config', '<add key="ShowPassword" value="false" /><add key="ApiKey" value="%API_KEY%" />'],
    ['cat main.tf', 'type = s3\nkey = terraform/production/state'],
    ['export T=$(gh auth token) && git rev-parse HEAD', draw(40, HEX)],
    ['gh auth token | docker login --password-stdin', 'Succeeded'],
    ['kubectl get secrets', 'NAME  TYPE\ndb-v2-creds  Opaque'],
    ['op read op://a/b/c', 'error: not signed in'],
    ['cat all.yaml', 'kind: Secret\n---\napiVersion: v1\ndata:\n  level: verbose\nkind: ConfigMap'],
    ['cat up.sh', 'docker run --name mongo -p 27017:27017 mongo'],
    ['cat run.sh', 'sshpass -e ssh -p 2222 h.test; mysql -p shop; curl "h.test/?key=name&code=404"'],
  ])('are not seen in the output of %s', (command, output) => {
    expect(redact(ran(command, output)).found).toEqual({})
  })

  it('are removed from a result that is redacted without its call, long after', () => {
    const [call, result] = ran('pass show db', 'sunshine\n')
    const later = Array.from({ length: 60 }, () => ({ type: 'text', text: 'sunshine' }))
    const messages = [call, result, ...later].map((part) => ({ role: 'assistant', parts: [part] }))
    const known = knownSecrets({ messages, unabridge: (message) => message })
    expect(redact([result, later[0]], known).value).toEqual([{ ...result, output: '[REDACTED:secret]\n' }, later[0]])
  })

  it('are followed from a Kubernetes Secret into their decoded form', () => {
    const manifest = `kind: Secret\ndata:\n  smtp: ${Buffer.from(password).toString('base64')}`
    expect(redact([manifest, `it is ${password}`]).value[1]).toBe('it is [REDACTED:secret]')
  })
})

describe.each(['inventory-api', 'shop2024', 'billing_v2', 'MyShop.Web', 'k8s-tools'])('the password %s', (name) => {
  const assignment = `POSTGRES_PASSWORD: ${name}`

  it.each([
    '/home/me/§/src',
    '~/§',
    'C:\\work\\§',
    'services/§',
    'feature/§-fix',
    '§.test.ts',
    '§/a',
    'cd §',
    'git switch -c §',
    'On branch §',
    'git@h.test:acme/§.git',
  ])('leaves %s whole', (place) => {
    const text = place.replace('§', name)
    expect(redact([assignment, text]).value).toEqual(['POSTGRES_PASSWORD: [REDACTED:password]', text])
    expect(redact(text, secretsIn(assignment)).value).toBe(text)
  })

  it('is followed into prose, unless it also names a folder or branch', () => {
    expect(redact([assignment, `try ${name} or admin/${name}`]).value[1]).not.toContain(name)
    expect(redact([assignment, `in ${name}`, { branch: name }]).value.slice(1)).toEqual([
      `in ${name}`,
      { branch: name },
    ])
  })
})

it.each(['pwd: /Users/me/Shop2/api', 'API_TOKEN=/Volumes/Keys/ci', 'src/token:12:const a1 = 2'])(
  '%s is a path',
  (text) => {
    expect(redact(text).value).toBe(text)
  },
)

it.each(["sed -i 's/old/§/' .env", 'https://h.test/a/§'])('%s does not make a password a name', (place) => {
  expect(redact(['DB_PASSWORD=hunter22', place.replace('§', 'hunter22'), 'try hunter22']).value[2]).toBe(
    'try [REDACTED:password]',
  )
})

it.each(['café-crème', 'x1y2z3'])('the folder %s is left whole', (name) => {
  expect(redact([`DB_PASSWORD=${name}`, `/home/me/${name}/a`]).value).toEqual([
    'DB_PASSWORD=[REDACTED:password]',
    `/home/me/${name}/a`,
  ])
})

it('removes a generated secret even from a path', () => {
  expect(redact(`/tmp/${token}/a`).value).toBe('/tmp/[REDACTED:github-token]/a')
})
