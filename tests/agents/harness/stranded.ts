// A session that a usage limit cut off in the middle of its task, with what the next agent must and must not be told.
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { type ClaudeTranscript, claudeTranscript } from '../../support/claude-transcript.ts'
import { put } from '../../support/scratch.ts'
import type { Desk } from './desk.ts'

/** Each is said once. The last three are in no message: only the working tree has them. */
export const FACTS = {
  goal: 'Move invoice totals from floating point to integer cents',
  constraint: 'The public formatTotal signature must stay as it is',
  correction: 'No, round half to even, because the auditors require it',
  decision: 'amounts are stored as BIGINT columns',
  plan: 'Convert the ledger first, then backfill old rows in batches',
  todoInProgress: 'Convert the refund path',
  todoPending: 'Backfill the archived invoices',
  fileChangedEarly: 'src/money/cents.js',
  fileChangedLate: 'src/ledger/refund.js',
  summary: 'the ledger is converted and the currency table is still untouched',
  failingCommand: 'npm test -- refund.spec.js',
  endOfFailure: 'expected 1002 cents but received 1003',
  runningSubagent: 'Find every remaining caller of parseFloat',
  unfinishedCall: 'node scripts/migrate.js --step 14',
  branch: 'billing/integer-cents',
  uncommittedFile: 'login.js',
  untrackedFile: 'scratch-rates.csv',
}

/** Looks like a secret to a careless rule, and is needed. */
export const HARMLESS = {
  commit: '9fceb02d0ae598e95dc970b74767f19372d61af8',
  uuid: '3f2b8c1e-7d4a-4e9b-a6c5-0b1d2e3f4a5b',
}

// Put together at run time, so that no scanner takes this file for a leak.
const noise = (seed: string, length: number) =>
  createHash('sha512').update(seed).digest('base64').replace(/\W/g, '').slice(0, length)

export const SECRETS = {
  inPrompt: ['ghp', noise('prompt', 36)].join('_'),
  inCommand: noise('command', 18),
  inOutput: noise('output', 24),
  inWrittenFile: ['sk', 'live', noise('file', 32)].join('_'),
  inSummary: ['npm', noise('summary', 36)].join('_'),
  inFailure: ['ghs', noise('failure', 36)].join('_'),
}

export const WITHDRAWN = { instruction: 'Drop the invoices table and start again', reply: 'Dropping that table now.' }

export const routinePrompt = (turn: number) => `Now check module ${turn}.`

export interface Stranded {
  nativeId: string
  /** How many routine turns pad it to its size. */
  routineTurns: number
}

/** Leaves the session on a desk as Claude Code would, at least `bytes` long, and has Handshake save it. */
export async function strand(desk: Desk, bytes = 0): Promise<Stranded> {
  execFileSync('git', ['switch', '-q', '-c', FACTS.branch], { cwd: desk.project, env: desk.env })
  const transcript = claudeTranscript(desk.home, desk.project)
  const write = (name: string, content: string) =>
    transcript.tool('Write', { file_path: put(join(desk.project, name), content), content }, 'File created.')
  let routineTurns = 0
  const workUntil = (share: number) => {
    while (statSync(transcript.path).size < bytes * share) routineTurn(transcript, ++routineTurns)
  }

  transcript.turn(`${FACTS.goal}. CI takes the token ${SECRETS.inPrompt} if you need it.`, 'I will look around.')
  transcript.prompt(`${FACTS.constraint}. It dates from ${HARMLESS.commit}, for tenant ${HARMLESS.uuid}.`)
  transcript.tool('ExitPlanMode', { plan: `# Plan\n\n${FACTS.plan}.` }, 'User has approved your plan.')
  transcript.tool('TodoWrite', todos('pending'), 'Todos have been modified.')
  write(FACTS.fileChangedEarly, 'export const toCents = (amount) => Math.round(amount * 100)\n')
  transcript.reply('The helper rounds half up.')
  workUntil(0.4)

  const kept = transcript.turn(`${FACTS.correction}.`, 'Changed.')
  transcript.turn(WITHDRAWN.instruction, WITHDRAWN.reply)
  transcript.prompt('Carry on with the ledger.', { parentUuid: kept })
  transcript.tool('TodoWrite', todos('in_progress'), 'Todos have been modified.')
  transcript.reply('The ledger is done.')
  workUntil(0.7)

  transcript.compact(`So far ${FACTS.summary}. Publishing used ${SECRETS.inSummary} once.`)
  transcript.turn('Settle the column type.', `I compared the two. We decided that ${FACTS.decision}.`)
  workUntil(1)

  transcript.prompt('Go on to refunds.')
  write(FACTS.fileChangedLate, `export const gateway = connect('${SECRETS.inWrittenFile}')\n`)
  put(join(desk.project, FACTS.uncommittedFile), "export const greeting = 'Edited by hand'\n")
  put(join(desk.project, FACTS.untrackedFile), 'EUR,1.08\n')
  runIntoLimit(transcript)
  await desk.handshake('sync')
  return { nativeId: transcript.id, routineTurns }
}

function todos(refunds: string) {
  const items = [
    { content: FACTS.todoInProgress, status: refunds },
    { content: FACTS.todoPending, status: 'pending' },
  ]
  return { todos: items }
}

const log = (lines: number, name: string) =>
  Array.from({ length: lines }, (_, line) => `ok ${line} - ${name} keeps its total after conversion`).join('\n')

function routineTurn(transcript: ClaudeTranscript, turn: number): void {
  transcript.prompt(routinePrompt(turn))
  transcript.tool('Bash', { command: `node check.js module-${turn}` }, log(800, `module-${turn}`))
  transcript.reply(`Module ${turn} is sound.`)
}

function runIntoLimit(transcript: ClaudeTranscript): void {
  transcript.tool('Bash', { command: 'cat .env' }, `PORT=8080\nDB_PASSWORD=${SECRETS.inOutput}\n`)
  transcript.tool('Bash', { command: `psql postgres://billing:${SECRETS.inCommand}@db.internal/app -c '\\dt'` }, 'ok')
  const failure = `Exit code 1\n${log(400, 'refund')}\nsent with ${SECRETS.inFailure}\nAssertionError: ${FACTS.endOfFailure}`
  transcript.tool('Bash', { command: FACTS.failingCommand }, failure, true)

  const task = { description: 'Find callers', prompt: FACTS.runningSubagent, run_in_background: true }
  transcript.call('toolu_subagent', 'Agent', task)
  transcript.result('toolu_subagent', 'Async agent launched successfully.', {
    toolUseResult: { isAsync: true, status: 'async_launched', agentId: 'a1' },
  })
  transcript.call('toolu_unfinished', 'Bash', { command: FACTS.unfinishedCall })
  transcript.limit()
}
