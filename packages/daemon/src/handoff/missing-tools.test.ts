import { expect, test } from 'vitest'
import { findAgent } from '../system/agents/index.ts'
import { goneTools, serverCommand } from './missing-tools.ts'

const codex = findAgent('codex') ?? expect.fail('Codex is an agent.')
const adding = (...args: string[]) => serverCommand(codex, { name: 's', command: ['run', ...args], variables: [] })

test.each([
  ['-c', 'serve --password hush'],
  ['--config', '{"apiKey":"hush"}'],
  ['--config={"apiKey":"hush"}'],
  ['Server=db;Pwd=hush'],
  ['--pat', 'hush'],
  ['--token', 'hush=='],
  ['--token', '-hush'],
  ['ACCOUNT=hush'],
  ['db.invalid', 'hush42'],
  ['x7-Khush2Q'],
  ['hush!now'],
  ['mysql', '-phush-4-now'],
  ['me:hush42@tcp(db)/app'],
  ['postgres://me:a/hush@db/app'],
  ['https://docs.invalid/mcp?hush'],
  ['https://docs.invalid/mcp#k=hush'],
  ['https://docs.invalid/AbCd3fGh-iJkLmN_hush-xy/mcp'],
])('the command that adds a server leaves out the secret in %s %s', (...args) => {
  expect(adding(...args)).toContain('<value>')
  expect(adding(...args)).not.toContain('hush')
})

test('the command that adds a server keeps packages, paths and plain options', () => {
  expect(adding('-y', '@scope/server-filesystem@1.2.3', '/home/me/My Notes', '--port=80', '--path', 'src')).toBe(
    "codex mcp add s -- run -y @scope/server-filesystem@1.2.3 '/home/me/My Notes' --port=80 --path src",
  )
})

test.each(['mcp-server-k8s', 'context7-mcp', 'server@1.2.3', 'us-east-1', 'db1.example.com:5432', 'python3'])(
  'the command that adds a server keeps %s',
  (word) => {
    expect(adding(word)).toContain(word)
  },
)

test('the model is not told to work without a skill whose text it is given', () => {
  const skills = ['audit', 'release'].map((name) => ({ name, used: true, command: null }))
  const note = goneTools({ servers: [], skills }, [
    { kind: 'skill', name: 'audit', carried: 'whole' },
    { kind: 'skill', name: 'release', carried: 'no' },
  ])
  expect(note).toContain('the skills `release`.')
})
