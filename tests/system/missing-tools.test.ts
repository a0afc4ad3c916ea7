import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { runProgram, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const SECRETS = [
  'plain-in-env',
  'plain-in-header',
  'plain-in-option',
  'plain-in-query',
  'plain-in-login',
  'k3yInPath0123456789abcdef',
]

test('a restore names the MCP servers and skills that stay behind, the used first, and none of their secrets', async () => {
  const box = sandbox()
  for (const agent of ['codex', 'pi']) box.program(agent)
  const [inEnv, inHeader, inOption, inQuery, inLogin, inPath] = SECRETS
  const mcpServers = {
    handshake: { command: 'handshake' },
    both: { command: 'both' },
    archive: { command: 'npx', args: ['-y', 'archive', '--api-key', inOption, `postgres://me:${inLogin}@db/app`] },
  }
  const local = { 'issue.tracker': { command: 'tracker', env: { ACCOUNT: inEnv } } }
  const docs = {
    type: 'http',
    url: `https://docs.invalid/s/${inPath}/mcp?k=${inQuery}`,
    headers: { Authorization: inHeader },
  }
  put(
    join(box.home, '.claude.json'),
    JSON.stringify({ mcpServers, projects: { [box.project]: { mcpServers: local } } }),
  )
  put(join(box.project, '.mcp.json'), `\ufeff${JSON.stringify({ mcpServers: { docs } })}\r\n`)
  put(join(box.home, '.codex/config.toml'), '[mcp_servers.both]\ncommand = "both"\n')
  for (const skill of ['.claude/skills/audit', '.claude/skills/release', '.claude/skills/both', '.agents/skills/both'])
    put(join(box.home, skill, 'SKILL.md'), 'Steps')

  const transcript = claudeTranscript(box.home, box.project)
  transcript.prompt('Ship it')
  transcript.tool('mcp__issue_tracker__list', {}, 'none')
  transcript.tool('mcp__plugin_chat__post', {}, 'sent')
  transcript.tool('Skill', { skill: 'release' }, 'Launching')
  transcript.reply('Shipped')
  const restore = (agent) => ['restore', transcript.id, '--agent', agent, '--no-redact']

  const { missing } = (await box.json(restore('codex'))).receipt
  expect(missing.servers).toEqual([
    { name: 'issue.tracker', used: true, command: "codex mcp add issue.tracker --env 'ACCOUNT=<value>' -- tracker" },
    { name: 'plugin_chat', used: true, command: null },
    {
      name: 'archive',
      used: false,
      command: "codex mcp add archive -- npx -y archive --api-key '<value>' 'postgres://<value>@db/app'",
    },
    {
      name: 'docs',
      used: false,
      command: expect.stringContaining("--url 'https://docs.invalid/s/<value>/mcp?k=<value>'"),
    },
  ])
  expect(missing.skills).toMatchObject([
    { name: 'release', used: true },
    { name: 'audit', used: false },
  ])

  const sessions = join(box.home, '.codex/sessions')
  const rollout = readdirSync(sessions, { recursive: true }).find((file) => file.endsWith('.jsonl'))
  const written = readFileSync(join(sessions, rollout), 'utf8')
  expect(written).toContain('Not available here: the tools of the MCP servers `issue.tracker`, `plugin_chat`')
  const { stdout } = await box.run(restore('pi'))
  expect(stdout).toContain('Missing    the MCP server issue.tracker, which was used\n')
  for (const secret of SECRETS) expect(written + stdout + JSON.stringify(missing)).not.toContain(secret)

  await runProgram('/bin/sh', ['-c', missing.skills[0].command], { env: { PATH: '/usr/bin:/bin' } })
  expect(existsSync(join(box.home, '.codex/skills/release/SKILL.md'))).toBe(true)
  const again = await box.json([...restore('codex'), '--dry-run'])
  expect(again.receipt.missing.skills).toMatchObject([{ name: 'audit' }])
})
