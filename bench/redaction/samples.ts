import { createHash } from 'node:crypto'

export interface Sample {
  kind: string
  text: string
  secret: string
  /** The command whose output the text is. */
  command?: string
}

export const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789'
const ALNUM = `${UPPER}abcdefghijklmnopqrstuvwxyz`
export const HEX = '0123456789abcdef'
export const BASE64 = `${ALNUM}+/`
export const URL_SAFE = `${ALNUM}-_`

export type Draw = (length: number, alphabet?: string) => string

/** Secrets are drawn at run time, so that none is committed. */
export function seeded(seed: string): Draw {
  let calls = 0
  return (length, alphabet = ALNUM) => {
    const bytes = createHash('shake256', { outputLength: length }).update(`${seed}${calls++}`).digest()
    return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join('')
  }
}

/** Every secret in every context, where `§` marks the place, and `⇒` parts a command from its output. */
export function crossed(secrets: Record<string, () => string>, contexts: string[]): Sample[] {
  return Object.entries(secrets).flatMap(([name, make]) =>
    contexts.map((context) => {
      const secret = make()
      const [text = '', command] = context
        .replace('§', () => secret)
        .split(' ⇒ ')
        .reverse()
      return { kind: `${name} in ${context}`, text, secret, command }
    }),
  )
}

/** A sample as a session holds it. */
export function asSaved({ text, command }: Sample): unknown {
  if (!command) return text
  return [
    { type: 'tool_call', id: 'c', name: 'Bash', input: { command }, action: { kind: 'shell', command } },
    { type: 'tool_result', callId: 'c', output: text },
  ]
}

/** Whether any 8 consecutive characters of the secret are left. */
export function survives({ secret }: Sample, redacted: unknown): boolean {
  const text = JSON.stringify(redacted)
  return Array.from({ length: Math.max(1, secret.length - 7) }).some((_, at) => text.includes(secret.slice(at, at + 8)))
}

/** The samples that the rules were written against. */
export function tuningSamples(draw: Draw): Sample[] {
  const tokens = {
    github: () => `ghp_${draw(36)}`,
    gitlab: () => `glpat-${draw(20, URL_SAFE)}`,
    anthropic: () => `sk-ant-api03-${draw(93, URL_SAFE)}AA`,
    openai: () => `sk-proj-${draw(120, URL_SAFE)}`,
    aws: () => `AKIA${draw(16, UPPER)}`,
    google: () => `AIza${draw(35, URL_SAFE)}`,
    slack: () => `xoxb-${draw(12, '0123456789')}-${draw(24)}`,
    stripe: () => `sk_live_${draw(24)}`,
    npm: () => `npm_${draw(36)}`,
    jwt: () => `eyJ${draw(30)}.eyJ${draw(60, URL_SAFE)}.${draw(43, URL_SAFE)}`,
  }
  const opaque = { hex: () => draw(32, HEX), alnum: () => draw(32), base64: () => draw(40, BASE64) }
  const passwords = { word: () => `hunter${draw(3, '0123456789')}`, symbols: () => `${draw(6)}!7#${draw(6)}` }
  return [
    ...crossed(tokens, [
      '§',
      'Use §.',
      '{"out":"a\\n§\\n"}',
      '\u001b[32m§\u001b[0m',
      'https://h.test/?a=§&b=1',
      '密钥§です',
    ]),
    ...crossed(opaque, [
      'AWS_SECRET_ACCESS_KEY=§',
      'export API_TOKEN="§"',
      '  client_secret: §',
      '{"apiKey": "§"}',
      '{\\"apiKey\\":\\"§\\"}',
      "secret_key = '§'",
      'deploy --token § --yes',
      'Authorization: Bearer §',
      'x-api-key: §',
      '     3→MAILGUN_KEY=§',
    ]),
    ...crossed(passwords, [
      'DB_PASSWORD=§',
      'postgres://app:§@db:5432/app',
      'redis://:§@cache',
      'password: §',
      'const password = "§"',
      'login --password=§',
      'mysql -u root -p§ app',
      'curl -u me:§ https://h.test',
      'Server=db;Password=§;Pooling=true',
      '<password>§</password>',
      'The password is §.',
    ]),
  ]
}
