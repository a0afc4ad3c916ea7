import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { writeAtomically } from '@handshake/core/files'
import { locateHome } from '@handshake/core/home'
import { parse } from 'smol-toml'
import { describe, expect, it, onTestFinished } from 'vitest'
import { liveConfig } from '../../model/config/config.ts'
import { approve, templateHash } from './approval.ts'
import { describeTemplates } from './describe.ts'
import { type LaunchRequest, resolveLaunch } from './resolve.ts'
import { splitCommand } from './split-command.ts'
import { templateFiles } from './templates.ts'

function machine(config = '', programs = ['claude', 'codex', 'opencode', 'gemini', 'pi', 'hermes', 'aider']) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'handshake-launch-')))
  onTestFinished(() => rmSync(root, { recursive: true }))
  const env = { HOME: root, PATH: join(root, 'bin') }
  const home = locateHome(env)
  const project = join(root, 'app')
  for (const program of programs) writeAtomically(join(env.PATH, program), '', 0o755)
  writeAtomically(join(project, '.git', 'HEAD'), '')
  writeAtomically(home.config, config)
  const app = { home, env, config: liveConfig(home.config).current }
  const writer = (folder: string, table: string) => (name: string, body: string) =>
    writeAtomically(join(folder, `${name}.toml`), `[${table}]\n${body}`)
  const files = () => templateFiles(home, project)
  return {
    root,
    home,
    project,
    files,
    template: writer(home.templates, 'template'),
    projectTemplate: writer(join(project, '.handshake', 'templates'), 'template'),
    tool: writer(home.tools, 'tool'),
    list: () => describeTemplates(app, files()),
    shown: () =>
      files().flatMap((each) => (each.source === 'project' ? { file: each.file, hash: templateHash(each) } : [])),
    launch: (request: Partial<LaunchRequest> = {}) => resolveLaunch(app, { project, name: 'lane', env, ...request }),
  }
}

const failure = (code: string, pattern: RegExp) =>
  expect.objectContaining({ code, message: expect.stringMatching(pattern) })

describe('modes', () => {
  it.each([
    ['feature-lane', 'feat/', []],
    ['author-review', 'review/', ['review-ready']],
    ['remote-batch', 'batch/', []],
    ['planner', 'plan/', ['planner']],
    ['implementer', 'impl/', ['implementer']],
    ['reviewer', 'review/', ['reviewer', 'review-ready']],
  ])('%s gives its prefix and tags', (mode, branchPrefix, tags) => {
    expect(machine().launch({ mode })).toMatchObject({ mode, branchPrefix, tags })
  })

  it('only fills in what flags leave open', () => {
    const { launch, template } = machine('[modes.planner]\ntool = "codex"\ntemplate = "usual"')
    template('usual', 'tool = "pi"\ntags = ["usual", "planner"]')
    template('other', 'tool = "gemini"\nmode = "reviewer"')
    template('planning', 'mode = "planner"')
    expect(launch({ mode: 'planner' })).toMatchObject({ tool: 'codex', tags: ['planner', 'usual'] })
    expect(launch({ mode: 'planner', tool: 'claude' }).tool).toBe('claude-code')
    expect(launch({ mode: 'planner', template: 'other' })).toMatchObject({ tool: 'gemini', tags: ['planner'] })
    expect(launch({ template: 'other' }).mode).toBe('reviewer')
    expect(launch({ template: 'planning' })).toMatchObject({ tool: 'codex', tags: ['planner'] })
  })

  it('says where a missing default was named', () => {
    const { launch } = machine('[modes.planner]\ntemplate = "gone"\n[modes.reviewer]\ntool = "gone"')
    expect(() => launch({ mode: 'planner' })).toThrow(/modes\.planner\.template in .*config\.toml/)
    expect(() => launch({ mode: 'reviewer' })).toThrow(/modes\.reviewer\.tool in .*config\.toml/)
  })

  it('names a mistyped mode, in a flag or in config.toml', () => {
    expect(() => machine().launch({ mode: 'planer' })).toThrow(failure('MODE_UNKNOWN', /planer/))
    expect(() => machine('[modes.planer]\ntool = "pi"')).toThrow(failure('CONFIG_INVALID', /modes.*planer/))
  })
})

describe('templates', () => {
  it('inherits by union, by key and by nearest', () => {
    const { template, list, launch, root } = machine('[mcp.docs]\nurl = "http://127.0.0.1:1/mcp"')
    template(
      'base',
      'tool = "codex"\nmode = "planner"\ntags = ["z", "b"]\nmcp = ["handshake"]\nenv = { A = 1, B = "x" }',
    )
    template('middle', 'extends = "base"\nmode = "reviewer"\nmcp = ["docs", "handshake"]')
    template('file', 'name = "child"\nextends = "middle"\ntags = ["b", "a"]\n[template.env]\nB = "~/b"')
    expect(list()[1]).toMatchObject({
      tool: 'codex',
      mode: 'reviewer',
      tags: ['a', 'b', 'z'],
      mcp: ['docs', 'handshake'],
    })
    expect(launch({ template: 'child' }).env).toEqual({ A: '1', B: `${root}/b` })
  })

  it('inherits all files to copy and the nearest prepare, which an empty one switches off', () => {
    const { template, launch } = machine()
    template('base', 'copy = ["./.env", "certs/"]\nprepare = "npm ci"')
    template('child', 'extends = "base"\ncopy = [".env", "*.pem"]')
    template('bare', 'extends = "child"\nprepare = ""')
    expect(launch({ template: 'child' }).furnishing).toEqual({ copy: ['*.pem', '.env', 'certs'], prepare: 'npm ci' })
    expect(launch({ template: 'bare' }).furnishing?.prepare).toBeNull()
  })

  it.each([
    ['copy = ["a/../../b"]', /template\.copy.*inside the repository/],
    ['copy = ["/etc/hosts"]', /template\.copy.*inside the repository/],
    ['copy = [".env.{dev,test}"]', /template\.copy.*not supported/],
    ['copy = [""]', /template\.copy.*expected a file/],
    ['extends = "bad"', /bad\.toml.*template\.extends: a cycle, bad → bad/],
    ['extends = "gone"', /bad\.toml.*template\.extends.*"gone"/],
    ['tgas = []', /bad\.toml.*template.*tgas/],
    ['tags = "a"', /bad\.toml.*template\.tags/],
    ['mode = "planer"', /bad\.toml.*template\.mode/],
    ['env = { "A=B" = "c" }', /bad\.toml.*template\.env\.A=B: expected a variable/],
    ['mcp = ["constructor"]', /bad\.toml.*template\.mcp.*"constructor"/],
    ['tool = "', /bad\.toml/],
  ])('reports %s with file and key, and spares the others', (body, pattern) => {
    const { template, launch, list } = machine()
    template('bad', body)
    template('good', 'tool = "pi"')
    expect(() => launch({ template: 'bad' })).toThrow(failure('TEMPLATE_INVALID', pattern))
    expect(list().map(({ problems }) => problems)).toEqual([[expect.stringMatching(pattern)], []])
    expect(launch({ template: 'good' }).tool).toBe('pi')
  })

  it('does not choose between two files of one name', () => {
    const { template, launch } = machine()
    for (const file of ['one', 'two']) template(file, 'name = "same"')
    expect(() => launch({ template: 'same' })).toThrow(/one\.toml.*two\.toml/)
  })

  it.each(['utf8', 'utf16le'] as const)('reads %s with a byte order mark and CRLF', (encoding) => {
    const { home, launch } = machine()
    writeAtomically(join(home.templates, 'w.toml'), Buffer.from('\ufeff[template]\r\ntool = "pi"\r\n', encoding))
    expect(launch({ template: 'w' }).tool).toBe('pi')
  })
})

describe("a project's templates", () => {
  it.each(['base', 'child'])('need approval to be used through %s, and again after an edit', (name) => {
    const { template, projectTemplate, launch, home, files, shown, project } = machine()
    template('base', 'tool = "codex"')
    template('child', 'extends = "base"')
    projectTemplate('base', 'tool = "pi"')
    const use = () => launch({ template: name, project: join(project, 'src') })
    const refusal = { code: 'TEMPLATE_UNAPPROVED', remedy: expect.stringContaining(`template approve ${name}`) }
    expect(use).toThrow(expect.objectContaining(refusal))
    approve(home, files(), shown())
    expect(use().tool).toBe('pi')
    projectTemplate('base', 'tool = "gemini"')
    expect(use).toThrow(expect.objectContaining(refusal))
  })

  it('are not approved when they changed after being shown', () => {
    const { projectTemplate, home, files, shown } = machine()
    projectTemplate('own', '')
    const before = shown()
    projectTemplate('own', 'tool = "pi"')
    expect(() => approve(home, files(), before)).toThrow(/has changed/)
  })

  it("are the user's own in the home directory", () => {
    const { template, launch, root } = machine()
    template('mine', 'tool = "pi"')
    expect(launch({ template: 'mine', project: root }).tool).toBe('pi')
  })
})

describe('tools', () => {
  it('defaults to the first installed agent', () => {
    expect(machine('', ['pi', 'opencode']).launch().tool).toBe('opencode')
    expect(() => machine('', []).launch()).toThrow(failure('AGENT_NOT_FOUND', /No agent/))
  })

  it.each([
    ['claude', ['--', '$(go)']],
    ['codex', ['--', '$(go)']],
    ['opencode', ['--prompt=$(go)']],
    ['hermes', ['chat', '-q', '$(go)']],
    ['gemini', ['--prompt-interactive=$(go)']],
    ['pi', ['$(go)']],
  ])('has %s built in', (tool, rest) => {
    const { launch, root } = machine()
    expect(launch({ tool, prompt: '$(go)' }).command).toEqual([join(root, 'bin', tool), ...rest])
  })

  it.each([
    [`command = "~/bin/aider -m 'a b'"\ninput_mode = "arg"`, ['-m', 'a b', ' -go'], undefined],
    ['command = ["aider"]\ninput_mode = "flag"\ninput_flag = "--message"', ['--message', ' -go'], undefined],
    ['command = "aider"\ninput_mode = "keys"\nsend_keys_delay = 0.5', [], { text: '-go', delayMs: 500 }],
    ['command = "claude --add-dir x"\ninput_mode = "arg"', ['--add-dir', 'x', '--', '-go'], undefined],
  ])('gives the prompt as the profile says: %s', (body, rest, keys) => {
    const { tool, launch } = machine()
    tool('mine', body)
    tool('broken', 'comand = "x"')
    const launched = launch({ tool: 'mine', prompt: '-go' })
    expect([launched.command.slice(1), launched.keys]).toEqual([rest, keys])
    expect(() => launch({ tool: 'broken' })).toThrow(failure('TOOL_INVALID', /broken\.toml.*comand/))
  })

  it('lets a profile replace a built-in agent under any of its names', () => {
    const { tool, launch } = machine()
    tool('claude', 'command = "aider"')
    const { command, agent } = launch({ tool: 'claude-code' })
    expect([basename(command[0] ?? ''), agent?.name]).toEqual(['aider', 'claude-code'])
  })

  it('splits a command by its quotes and expands nothing', () => {
    expect(splitCommand(String.raw`a "b \" c"d '' e\ f $X;*`)).toEqual(['a', 'b " cd', '', 'e f', '$X;*'])
    expect(splitCommand(`a 'b`)).toBeUndefined()
  })
})

describe('MCP servers', () => {
  const docs = { command: 'docs', args: ['a "b"\n'], env: { KEY: 'k' } }
  function launchWith(tool: string, more = '') {
    const { template, launch } = machine(`[mcp.docs]\ncommand = "docs"\nargs = ["a \\"b\\"\\n"]\nenv = { KEY = "k" }`)
    template('t', `mcp = ["docs", "handshake"]\n${more}`)
    return launch({ template: 't', tool })
  }

  it('reach Claude Code in a private file that only prepare writes', () => {
    const { command, prepare } = launchWith('claude')
    const file = command[1]?.replace('--mcp-config=', '') ?? ''
    expect(existsSync(file)).toBe(false)
    prepare?.()
    expect(statSync(file).mode & 0o777).toBe(0o600)
    expect(JSON.parse(readFileSync(file, 'utf8')).mcpServers).toMatchObject({ docs, handshake: { type: 'stdio' } })
  })

  it('reach Codex as TOML overrides', () => {
    const overrides = launchWith('codex').command.filter((word) => word.startsWith('mcp_servers.'))
    expect(parse(overrides.join('\n'))).toMatchObject({ mcp_servers: { docs } })
  })

  it("join the template's own OpenCode configuration", () => {
    const { env } = launchWith('opencode', `env = { OPENCODE_CONFIG_CONTENT = '{"model":"m"}' }`)
    const expected = { model: 'm', mcp: { docs: { command: ['docs', ...docs.args], environment: docs.env } } }
    expect(JSON.parse(env.OPENCODE_CONFIG_CONTENT ?? '')).toMatchObject(expected)
  })

  it.each(['gemini', 'pi', 'hermes'])('are refused for %s rather than dropped', (tool) => {
    expect(() => launchWith(tool)).toThrow(failure('MCP_UNSUPPORTED', /docs/))
  })
})
