import { describe, expect, test } from 'vitest'
import { cleanEnvironment, put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { splitCommand } from '../../features/launch/split-command.ts'
import { agents, requireAgent } from './index.ts'
import { OPENCODE } from './opencode/flavour.ts'
import { pluginPath } from './opencode/install.ts'
import { pluginSource } from './opencode/plugin.ts'

test.for([
  ['claude', 'screen', ''],
  ['claude "mcp is broken" --model opus', 'screen', '--model opus'],
  ['claude --model doctor', 'screen', '--model doctor'],
  ['claude --verbose mcp list', 'other', '--verbose'],
  ['claude -- --help', 'screen', ''],
  ['claude -cp go --output-format=json', 'headless', '--output-format=json'],
  ['claude -p go --allowedTools Bash Edit -r abc', 'headless', '--allowedTools Bash Edit'],
  ['claude --resume --dangerously-skip-permissions go', 'screen', '--dangerously-skip-permissions'],
  ['claude --append-system-prompt "- be brief" go', 'screen', '--append-system-prompt "- be brief"'],
  ['claude --tools "" -w fix', 'screen', '--tools ""'],
  ['claude --new-limit 3 --new-flag -p go', 'headless', '--new-limit 3 --new-flag'],
  ['codex -c a=b resume --last -s read-only go', 'screen', '-c a=b -s read-only'],
  ['codex -p exec go', 'screen', '-p exec'],
  ['codex -mbig -Csub e --json resume abc go', 'headless', '-mbig --json'],
  ['codex -i a.png b.png --search', 'screen', '--search'],
  ['codex exec --help', 'other', '--help'],
  ['codex login', 'other', ''],
  ['opencode ../app -m a/b -s ses_1 --prompt go', 'screen', '-m a/b'],
  ['opencode run --auto fix it --format json', 'headless', '--auto --format json'],
  ['opencode serve', 'other', ''],
  ['kilo --worktree fix --auto', 'screen', '--auto'],
  ['kilo run --cloud-fork -s ses_1 go -m a/b', 'headless', '-m a/b'],
  ['kilo daemon start', 'other', ''],
  ['gemini -yp go -o json', 'headless', '-y -o json'],
  ['gemini -i go --allowed-tools a --resume', 'screen', '--allowed-tools a'],
  ['gemini extensions list', 'other', ''],
  ['qwen -y "fix it" -m big', 'headless', '-y -m big'],
  ['qwen -i go --allowed-tools a b -r abc', 'screen', '--allowed-tools a b'],
  ['qwen -c', 'screen', ''],
  ['qwen sessions list', 'other', ''],
  ['pi -nt -p go @notes.md', 'headless', '-nt'],
  ['pi -np -c go', 'screen', '-np'],
  ['pi --mode json go', 'headless', '--mode json'],
  ['pi --mode rpc', 'other', '--mode rpc'],
  ['copilot --allow-tool write shell -i go --resume', 'screen', '--allow-tool write shell'],
  ['copilot -sp go --yolo -r abc', 'headless', '-s --yolo'],
  ['copilot mcp list', 'other', ''],
  ['hermes -p work chat -q go --yolo', 'screen', '-p work --yolo'],
  ['hermes chat -Q -q go', 'headless', '-Q'],
  ['hermes -z go', 'headless', ''],
  ['hermes gateway', 'other', ''],
])('`%s` is a run of kind %s, and `%s` lasts', ([line, kind, lasting]) => {
  const [name, ...args] = splitCommand(line)
  const { runner } = requireAgent(name)
  expect([runner.kindOf(args), runner.lastingOptions(args)]).toEqual([kind, splitCommand(lasting)])
})

describe.for(agents)('$label', ({ runner }) => {
  test.for([
    { nativeId: 'abc', headless: false },
    { nativeId: 'abc', headless: true },
    { nativeId: undefined, headless: false },
    { nativeId: undefined, headless: true },
  ])("a start on %j is of that kind, and has the user's options and no others", (work) => {
    const args = runner.workArguments({ ...work, prompt: '[Handshake] Go on --now', options: ['--model', 'big'] })
    expect(runner.kindOf(args)).toBe(work.headless ? 'headless' : 'screen')
    expect(runner.lastingOptions(args).filter((word) => word !== '--quiet')).toEqual(['--model', 'big'])
  })
})

test.for([
  [true, '-a never exec -s read-only --json resume abc -- go'],
  [false, 'resume abc -s read-only -a never -- go'],
])("Codex gets each option where it takes it, and its screen none of exec's (headless: %s)", ([headless, expected]) => {
  const work = { nativeId: 'abc', prompt: 'go', headless, options: splitCommand('-s read-only -a never --json') }
  expect(requireAgent('codex').runner.workArguments(work).join(' ')).toBe(expected)
})

test.for([
  { version: '2.2.5', plugin: true, options: '', args: '--session abc --prompt=go' },
  { version: '1.19.5', plugin: false, options: '', args: '--mini --session abc --prompt=go' },
  { version: '1.19.5', plugin: true, options: '--pure', args: '--mini --pure --session abc --prompt=go' },
  {
    version: '1.19.5',
    plugin: true,
    options: '--agent plan -m a/b',
    args: '--agent plan -m a/b --session abc',
    sent: { id: 'abc', agent: 'plan', model: { providerID: 'a', modelID: 'b' }, text: 'go' },
  },
])('OpenCode $version (plugin: $plugin) resumes with $args', async ({ version, plugin, options, args, sent }) => {
  const env = cleanEnvironment(scratchFolder())
  put(pluginPath(OPENCODE, env), plugin ? pluginSource(OPENCODE, ['hook']) : '// from an earlier setup')
  const { runner } = requireAgent('opencode')
  const wanted = { nativeId: 'abc', prompt: 'go', options: splitCommand(options), env }
  const { work, variables = {} } = await runner.adapt(wanted, async () => version)
  expect(runner.workArguments(work).join(' ')).toBe(args)
  expect(Object.values(variables).map((each) => JSON.parse(each))).toEqual(sent ? [sent] : [])
})
