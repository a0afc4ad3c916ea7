import { claudeCode } from '../drivers/claude-code.ts'
import { codex } from '../drivers/codex.ts'
import { copilot } from '../drivers/copilot.ts'
import type { Driver } from '../drivers/driver.ts'
import { gemini } from '../drivers/gemini.ts'
import { kilo } from '../drivers/kilo.ts'
import { opencode } from '../drivers/opencode.ts'
import { opencode2 } from '../drivers/opencode2.ts'
import { pi } from '../drivers/pi.ts'
import { qwen } from '../drivers/qwen.ts'
import { hitUsageLimit, TOOLS, workWithTools } from '../harness/scenes.ts'
import type { Workbench } from '../harness/workbench.ts'
import type { Call, Reply } from '../model/dialect.ts'

/** Has an agent hold one conversation, and gives its native id. */
export type Scenario = (bench: Workbench, driver: Driver) => Promise<string>

const TASK = 'Count the lines of login.js'
const COUNT = 'It has one line.'
const VERDICT = 'No, it has a typo.'
const SUMMARY = 'Summary so far: the login page has one greeting, and it has a typo.'

function subagent(delegation: Call[], report: Reply = { say: COUNT }): Scenario {
  return (bench, driver) => {
    const prompt = 'Ask a subagent how long the login page is'
    const steps = delegation.map((call, index) => ({ say: index === 0 ? 'Delegating.' : undefined, calls: [call] }))
    bench.model.script.on(prompt, ...steps, { say: 'The subagent counted one line.' })
    bench.model.script.on(TASK, { calls: [driver.tools.shell('wc -l login.js')] }, report)
    return bench.start(driver, prompt)
  }
}

const FULL_WINDOW: Reply[] = [{ say: VERDICT, tokens: 270_000 }]

/** `replies` end the second turn, and bring a compaction about unless `command` asks for one. */
function compaction(replies: Reply[], command?: string): Scenario {
  return async (bench, driver) => {
    const { script } = bench.model
    const [first, second, third] = ['Look at the login page', 'Is the greeting right', 'Now fix the typo']
    script.on(first, { calls: [driver.tools.shell('cat login.js')] }, { say: 'It has one greeting.' })
    const nativeId = await bench.start(driver, first)

    script.aside(SUMMARY)
    script.on('create a detailed summary', { say: `<summary>${SUMMARY}</summary>` })
    script.on('produce the <state_snapshot>', { say: `<state_snapshot>${SUMMARY}</state_snapshot>` })
    script.on('You MUST use this format', { say: `## Objective\n- ${SUMMARY}` })
    script.on(second, ...replies)
    await bench.run(driver, driver.resume(nativeId, second))
    if (command) await bench.run(driver, driver.resume(nativeId, command))

    script.on(third, { say: 'The typo is fixed.' })
    await bench.run(driver, driver.resume(nativeId, third))
    return nativeId
  }
}

/** Three turns and a compaction under OpenCode 1.x, and one more turn under 2.x. */
const upgrade: Scenario = async (bench, driver) => {
  const nativeId = await compaction(FULL_WINDOW)(bench, opencode)
  bench.model.script.on('Run the tests', { calls: [driver.tools.shell('echo passed')] }, { say: 'They pass.' })
  await bench.run(driver, driver.resume(nativeId, 'Run the tests'))
  return nativeId
}

/** Most of Codex's models call tools from JavaScript. */
const codeMode: Scenario = (bench, driver) => {
  const patch = driver.tools.edit('login.js', "export const greeting = 'Helo'", TOOLS.editedLine).input
  const exec = (...lines: string[]) => [{ name: 'exec', input: lines.join('\n') }]
  const shell = (cmd: string) => `text((await tools.exec_command(${JSON.stringify({ cmd, login: false })})).output)`
  bench.model.script.on(
    TOOLS.prompt,
    { think: TOOLS.reasoning, say: TOOLS.opening, calls: exec(shell(TOOLS.command), shell('cat login.js')) },
    { calls: exec(`text(await tools.apply_patch(${JSON.stringify(patch)}))`) },
    { say: TOOLS.closing },
  )
  return bench.start(driver, TOOLS.prompt)
}

function onNewerModel(scenario: Scenario): Scenario {
  return (bench, driver) => scenario(bench, { ...driver, start: (prompt) => ['exec', '--model', 'gpt-6-sol', prompt] })
}

const common = { tools: workWithTools, 'usage-limit': hitUsageLimit }
const delegated = { description: 'Count lines', prompt: TASK }
const ofOpencode = {
  ...common,
  subagent: subagent([{ name: 'task', input: { ...delegated, subagent_type: 'general' } }]),
  compaction: compaction(FULL_WINDOW),
}

export const scenarios = new Map<Driver, Record<string, Scenario>>([
  [
    claudeCode,
    {
      ...common,
      subagent: subagent([{ name: 'Agent', input: { ...delegated, subagent_type: 'general-purpose' } }]),
      compaction: compaction([{ say: VERDICT }], '/compact'),
    },
  ],
  [
    codex,
    {
      ...common,
      'code-mode': onNewerModel(codeMode),
      subagent: onNewerModel(
        subagent([
          { namespace: 'collaboration', name: 'spawn_agent', input: { task_name: 'count', message: TASK } },
          { namespace: 'collaboration', name: 'wait_agent', input: { timeout_ms: 20_000 } },
        ]),
      ),
      compaction: compaction(FULL_WINDOW),
    },
  ],
  [opencode, ofOpencode],
  [kilo, ofOpencode],
  [
    opencode2,
    {
      'v2-tools': workWithTools,
      'v2-usage-limit': hitUsageLimit,
      'v2-subagent': subagent([{ name: 'subagent', input: { ...delegated, agent: 'general' } }]),
      'v2-compaction': compaction(FULL_WINDOW),
      'v2-upgrade': upgrade,
    },
  ],
  [
    gemini,
    {
      ...common,
      subagent: subagent([{ name: 'invoke_agent', input: { agent_name: 'generalist', prompt: TASK } }], {
        calls: [{ name: 'complete_task', input: { result: { response: COUNT } } }],
      }),
      // It forgets the token count on resuming, so the window has to fill within a turn.
      compaction: compaction([{ calls: [gemini.tools.shell('wc -l login.js')], tokens: 600_000 }, { say: VERDICT }]),
    },
  ],
  [
    qwen,
    {
      ...common,
      subagent: subagent([
        { name: 'agent', input: { ...delegated, subagent_type: 'general-purpose', run_in_background: false } },
      ]),
      // It drops a summary that is longer than what it stands for.
      compaction: compaction(
        [{ calls: [qwen.tools.shell('seq 1 500')] }, { say: VERDICT, tokens: 50_000 }],
        '/compress',
      ),
    },
  ],
  [
    copilot,
    {
      ...common,
      subagent: subagent([{ name: 'task', input: { ...delegated, name: 'count', agent_type: 'general-purpose' } }]),
      // It compacts in the background, and gives that up when the run ends.
      compaction: compaction([
        { calls: [copilot.tools.shell('wc -l login.js')], tokens: 190_000 },
        { calls: [copilot.tools.shell('sleep 3')] },
        { say: VERDICT },
      ]),
    },
  ],
  [pi, { ...common, compaction: compaction(FULL_WINDOW) }],
])
