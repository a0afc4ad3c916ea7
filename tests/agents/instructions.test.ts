import { join } from 'node:path'
import { expect, test } from 'vitest'
import { put } from '../support/scratch.ts'
import { sliced } from '../support/slice.ts'
import { claudeCode } from './drivers/claude-code.ts'
import { codex } from './drivers/codex.ts'
import { copilot } from './drivers/copilot.ts'
import type { Driver } from './drivers/driver.ts'
import { gemini } from './drivers/gemini.ts'
import { kilo } from './drivers/kilo.ts'
import { opencode } from './drivers/opencode.ts'
import { opencode2 } from './drivers/opencode2.ts'
import { pi } from './drivers/pi.ts'
import { qwen } from './drivers/qwen.ts'
import { deskForTest, receivedIn } from './harness/desk.ts'
import type { Call } from './model/dialect.ts'

const PROMPT = 'Fix the greeting'
const REPLY = 'The greeting is fixed.'
const WORDS = {
  project: 'Indent with tabs.',
  personal: 'Answer in one line.',
  imported: 'Never use semicolons.',
  mentioned: 'The release is on Friday.',
  skill: 'Sort the imports first.',
}

interface Journey {
  source: Driver
  /** The personal instructions file, from the home folder. */
  personal: string
  args: string[]
  /** The call that loads the skill, for a source that expands no command headless. */
  loads?: Call
  /** What the source's model is not given. */
  lacks: (keyof typeof WORDS)[]
  targets: Driver[]
}

const fromClaude: Journey = {
  source: claudeCode,
  personal: '.claude/CLAUDE.md',
  args: claudeCode.start(`/tidy ${PROMPT} as @notes.txt says`),
  lacks: [],
  targets: [codex],
}

const journeys = sliced<Journey[]>({
  slice: [fromClaude],
  full: [
    { ...fromClaude, targets: [codex, opencode, gemini, pi, claudeCode] },
    { ...fromClaude, targets: [opencode2] },
    { ...fromClaude, targets: [kilo] },
    { ...fromClaude, targets: [copilot] },
    {
      source: copilot,
      personal: '.copilot/copilot-instructions.md',
      args: copilot.start(PROMPT),
      loads: { name: 'skill', input: { skill: 'tidy' } },
      lacks: ['mentioned'],
      targets: [codex],
    },
    {
      source: codex,
      personal: '.codex/AGENTS.md',
      args: codex.start(`$tidy ${PROMPT}`),
      lacks: ['imported', 'mentioned'],
      targets: [claudeCode, gemini],
    },
    {
      source: gemini,
      personal: '.gemini/GEMINI.md',
      args: gemini.start(`${PROMPT} as @notes.txt says`),
      lacks: ['skill'],
      targets: [codex],
    },
    { ...fromClaude, targets: [qwen] },
    {
      source: qwen,
      personal: '.qwen/QWEN.md',
      args: qwen.start(`${PROMPT} as @notes.txt says`),
      lacks: ['skill'],
      targets: [codex],
    },
    {
      source: qwen,
      personal: '.qwen/QWEN.md',
      args: qwen.start(`/tidy ${PROMPT}`),
      lacks: ['mentioned'],
      targets: [codex],
    },
    {
      source: pi,
      personal: '.pi/agent/AGENTS.md',
      args: ['@notes.txt', ...pi.start(PROMPT)],
      lacks: ['imported', 'skill'],
      targets: [codex],
    },
    ...[opencode, opencode2, kilo].map(
      (source): Journey => ({
        source,
        personal: `.config/${source.executable}/AGENTS.md`,
        args: [...source.start(PROMPT), '--file', 'notes.txt'],
        lacks: ['imported', 'skill'],
        targets: [claudeCode],
      }),
    ),
  ],
}).map((journey) => ({ ...journey, path: [journey.source, ...journey.targets].map(({ name }) => name).join(' > ') }))

test.for(journeys)(
  'each model gets the rules exactly once: $path',
  async ({ source, personal, args, loads, lacks, targets }) => {
    const desk = await deskForTest()
    put(join(desk.project, source.instructionsFile), `${WORDS.project}\n\n@docs/style.md\n`)
    put(join(desk.project, 'docs/style.md'), WORDS.imported)
    put(join(desk.project, 'notes.txt'), WORDS.mentioned)
    put(join(desk.home, personal), WORDS.personal)
    for (const folder of ['.claude', '.agents'])
      put(
        join(desk.home, folder, 'skills/tidy/SKILL.md'),
        `---\nname: tidy\ndescription: Tidy up\n---\n${WORDS.skill}\n`,
      )
    const countsIn = (text: string) =>
      Object.fromEntries(Object.entries(WORDS).map(([name, words]) => [name, text.split(words).length - 1]))
    const once = { ...countsIn(Object.values(WORDS).join()), ...Object.fromEntries(lacks.map((name) => [name, 0])) }

    desk.model.script.on(PROMPT, ...(loads ? [{ calls: [loads] }] : []), { say: REPLY })
    await desk.run(source, args)
    expect(countsIn(receivedIn(desk.model.prompts.findLast(({ offersTools }) => offersTools)).all)).toEqual(once)

    let [nativeId = ''] = source.sessions(desk.home)
    for (const target of targets) {
      await desk.handshake('sync')
      nativeId = (await desk.restore(nativeId, target)).nativeId
      const { all } = await desk.carryOn(target, nativeId, `Take over in ${target.name}.`)
      // Claude Code follows an import in an AGENTS.md, which the agent that it was written for did not.
      const follows = target === claudeCode || targets.slice(0, targets.indexOf(target)).includes(claudeCode)
      expect(countsIn(all), target.name).toEqual({ ...once, ...(follows && { imported: 1 }) })
    }
  },
)
