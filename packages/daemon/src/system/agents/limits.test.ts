import { describe, expect, test } from 'vitest'
import { claude, HOUR, MINUTE, played, SECOND, START } from '../../../../../tests/support/played-sessions.ts'
import { isAtLimit } from '../../model/status.ts'
import { lastTransitions } from '../store/transitions.ts'
import { claudeCode } from './claude-code/index.ts'
import { codex } from './codex/index.ts'
import { copilot } from './copilot/index.ts'
import { gemini } from './gemini/index.ts'
import { hermes } from './hermes/index.ts'
import { pi } from './pi/index.ts'
import { limitIn } from './provider-errors.ts'
import { qwen } from './qwen/index.ts'

const RESET = START + 2 * HOUR
const AT_LIMIT = { status: 'error', statusReason: 'usage limit' }

describe('Claude Code', () => {
  test.each([
    ['Claude AI usage limit reached|1750000000', {}, true],
    ['5-hour limit reached ∙ resets 3pm', {}, true],
    ["You've hit your limit · resets 6am", { error: 'rate_limit' }, true],
    ['Credit balance is too low', { error: 'billing_error' }, true],
    ['New words', { error: 'rate_limit', apiError: 'usage_limit_reached' }, true],
    ['API Error: Rate limit reached', { error: 'rate_limit' }, false],
    ['API Error: Server is temporarily limiting requests (not your usage limit)', { error: 'rate_limit' }, false],
    ['The usage limit service is busy', { error: 'rate_limit', apiErrorIsTransient: true }, false],
    ['Context limit reached', { error: 'invalid_request' }, false],
  ])('%s %j is a limit: %s', (notice, fields, expected) => {
    expect(isAtLimit(played(claudeCode).write(1, claude.error(notice, fields)))).toBe(expected)
  })

  test('an older notice gives the reset time', () => {
    const notice = claude.error(`Claude AI usage limit reached|${RESET / SECOND}`)
    expect(played(claudeCode).write(1, notice).resetsAt).toBe(RESET)
  })

  // The prompt's hook runs in the background, so a quick refusal can be dated before it.
  const orders = ['PEHF', 'PHEF', 'PHFE', 'HPFE', 'HFPE']
  function playInOrder(order: string, error: object) {
    const run = played(claudeCode)
    const steps = {
      P: () => run.write(1, claude.prompt('Go')),
      E: () => run.write(2, error),
      H: () => run.hook(3, 'UserPromptSubmit'),
      F: () => run.hook(4, 'StopFailure', { error: 'rate_limit' }),
    }
    for (const step of order) steps[step]()
    return run
  }

  test.each(orders)('a limit shows with its reset, with rows and hooks in the order %s', (order) => {
    const session = playInOrder(order, claude.limit(RESET)).session()
    expect(session).toMatchObject({ ...AT_LIMIT, resetsAt: RESET, statusSince: START + 2 * SECOND })
  })

  test.each(orders)('a throttle never shows as a limit, in the order %s', (order) => {
    const { db, session } = playInOrder(order, claude.throttle())
    expect(session()).toMatchObject({ status: 'error', statusReason: 'rate limit' })
    expect(lastTransitions(db, session().id, 10).map(({ reason }) => reason)).not.toContain('usage limit')
  })

  function limited() {
    const run = played(claudeCode)
    run.write(1, claude.prompt('Go'), claude.limit(RESET))
    return run
  }

  test('notices, local commands, a shell escape and quitting leave it as one hit', () => {
    const { write, hook, session } = limited()
    write(10, { type: 'system', subtype: 'informational', content: 'Usage limit reached · set to continue' })
    write(20, claude.prompt('<command-name>/rate-limit-options</command-name>'))
    write(30, claude.prompt('<bash-input>ls</bash-input>'), claude.prompt('<bash-stdout>a</bash-stdout>'))
    write(31, claude.limit(RESET), { type: 'system', subtype: 'turn_duration' })
    hook(40, 'SessionEnd')
    expect(session()).toMatchObject({ ...AT_LIMIT, resetsAt: RESET, statusSince: START + SECOND })
  })

  test('going on by itself clears it, and meeting a limit again is a new hit', () => {
    const { write } = limited()
    const goOn = claude.prompt('Continue', { isMeta: true, origin: { kind: 'auto-continuation' } })
    expect(write(7300, goOn)).toMatchObject({ status: 'running', resetsAt: null })
    const again = write(7301, claude.limit(RESET + HOUR))
    expect(again).toMatchObject({ ...AT_LIMIT, resetsAt: RESET + HOUR, statusSince: START + 7301 * SECOND })
  })

  test('a reply clears it, though its hooks came first and its prompt was a command', () => {
    const { write, hook } = limited()
    hook(60, 'UserPromptSubmit')
    hook(70, 'Stop')
    write(59, claude.prompt('<command-name>/review</command-name>'))
    expect(write(69, claude.reply('Fine'))).toMatchObject({ status: 'idle', statusReason: null })
  })
})

describe('Codex', () => {
  const event = (type: string, fields?: object) => ({ type: 'event_msg', payload: { type, ...fields } })
  const failed = (codex_error_info: unknown, message = 'Any words') =>
    event('task_complete', { error: { message, codex_error_info } })
  const window = (used_percent: number, resetsAt: number) => ({ used_percent, resets_at: resetsAt / SECOND })
  const typed = (text: string) => ({
    type: 'response_item',
    payload: { type: 'message', role: 'user', content: [{ type: 'input_text', text }] },
  })

  test.each([
    ['usage_limit_exceeded', 'Quota exceeded.', true],
    ['project_spend_limit_exceeded', 'Any words', true],
    ['organization_spend_limit_exceeded', 'Any words', true],
    [undefined, "You've hit your usage limit.", true],
    ['rate_limit_exceeded', 'Slow down, or you will hit your usage limit', false],
    ['session_budget_exceeded', 'Any words', false],
    [{ response_too_many_failed_attempts: { http_status_code: 429 } }, 'Too Many Requests', false],
  ])('%j is a limit or not by its code', (code, message, expected) => {
    expect(isAtLimit(played(codex).write(1, failed(code, message)))).toBe(expected)
  })

  test.each([
    [100, 40, RESET],
    [100, 100, RESET + 50 * HOUR],
    [90, 40, null],
  ])('with windows at %i and %i percent, the reset is that of the last full one', (short, long, expected) => {
    const rate_limits = { primary: window(short, RESET), secondary: window(long, RESET + 50 * HOUR) }
    const session = played(codex).write(1, event('token_count', { rate_limits }), failed('usage_limit_exceeded'))
    expect(session).toMatchObject({ ...AT_LIMIT, resetsAt: expected })
  })

  test('a !command leaves the limit, and a prompt clears it', () => {
    const { write } = played(codex)
    write(1, event('task_started'), typed('Go'), failed('usage_limit_exceeded'))
    for (const second of [10, 20]) {
      const shell = typed('<user_shell_command>\n<command>\nls\n</command>\n</user_shell_command>')
      expect(write(second, event('task_started'), shell, event('task_complete'))).toMatchObject(AT_LIMIT)
    }
    expect(write(30, event('task_started'), typed('Again')).status).toBe('running')
  })
})

describe('Pi', () => {
  const entry = (message: object) => ({ type: 'message', message })
  const failed = (errorMessage: string) => entry({ role: 'assistant', content: [], stopReason: 'error', errorMessage })

  test.each([
    ['429 Rate limit reached', [false, false, false, true]],
    ['429 Rate limit reached. Please try again in 20s.', [false, false, false, false]],
    ['500 Internal error', [false, false, false, false]],
  ])('%s is a limit only once the retries are over', (message, expected) => {
    const { write } = played(pi)
    expect([1, 3, 7, 15].map((second) => isAtLimit(write(second, failed(message))))).toEqual(expected)
  })

  test('a message that says so is a limit at once, which a !command leaves and a reply clears', () => {
    const { write } = played(pi)
    write(0, failed('You have hit your ChatGPT usage limit (plus plan). Try again in ~120 min.'))
    expect(write(5, entry({ role: 'bashExecution', command: 'ls' }))).toMatchObject({ ...AT_LIMIT, resetsAt: RESET })
    expect(write(9, entry({ role: 'assistant', content: 'Done', stopReason: 'stop' })).status).toBe('idle')
  })
})

describe('Qwen Code', () => {
  const failed = (error_message: string, more?: object) => ({
    type: 'system',
    subtype: 'ui_telemetry',
    systemPayload: { uiEvent: { 'event.name': 'qwen-code.api_error', status_code: 429, error_message, ...more } },
  })
  const RETRYING = { status: 'waiting', statusReason: 'retry' }
  const SPENT = '429 Free allocated quota exceeded.'

  test.each([
    [SPENT, AT_LIMIT],
    ['429 hour allocated quota exceeded.', AT_LIMIT],
    ['429 Your token-plan quota has been exhausted.', AT_LIMIT],
    ['429 concurrency allocated quota exceeded.', RETRYING],
    ['429 usage allocated quota exceeded. please try again later.', RETRYING],
    [
      '429 You exceeded your current quota. See https://help.aliyun.com/zh/model-studio/error-code#token-limit',
      RETRYING,
    ],
    ['429 Too many requests', RETRYING],
  ])('%s', (words, expected) => {
    expect(played(qwen).write(1, failed(words))).toMatchObject(expected)
  })

  test('a limit is noted once, and keeps its reset through the hooks that follow', () => {
    const { write, hook } = played(qwen)
    const date = new Date(RESET).toISOString().slice(5, 19).replace('T', ' ')
    const words = `Your token-plan 1-week quota has been exhausted. The quota will reset at ${date} UTC.`
    write(1, failed(words), failed(words))
    hook(2, 'StopFailure', { error: 'billing_error', error_details: `Quota exhausted: ${words}` })
    const session = hook(3, 'Notification', { notification_type: 'idle_prompt' })
    expect(session).toMatchObject({ ...AT_LIMIT, resetsAt: RESET, messageCount: 1 })
  })

  test('a reset without a year may lie in the next', () => {
    const error = { message: 'The quota will reset at 01-02 03:00:00 UTC.', time: Date.UTC(2026, 11, 30) }
    expect(limitIn(error).resetsAt).toBe(Date.UTC(2027, 0, 2, 3))
  })

  test('a bare 429 becomes a limit after five minutes without a reply', () => {
    const { write } = played(qwen)
    write(1, failed('429'))
    write(200, { type: 'assistant', message: { parts: [{ text: 'Done' }] } })
    write(210, failed('429'))
    expect(write(400, failed('429'))).toMatchObject(RETRYING)
    expect(write(600, failed('429'))).toMatchObject(AT_LIMIT)
  })

  test('a request that is not retried is an error at once', () => {
    const session = played(qwen).write(1, failed('400 Bad request', { status_code: 400 }))
    expect(session).toMatchObject({ status: 'error', statusReason: '400 Bad request' })
  })

  test("a subagent's limit counts only while the turn waits for it", () => {
    const { write } = played(qwen)
    const reply = (part: object) => ({ type: 'assistant', message: { parts: [part] } })
    const inSubagent = failed(SPENT, { subagent_name: 'any' })
    expect(write(1, reply({ text: 'Done' }), inSubagent).status).toBe('idle')
    const call = reply({ functionCall: { name: 'agent', args: { prompt: 'Count' } } })
    expect(write(2, call, inSubagent)).toMatchObject(AT_LIMIT)
  })
})

test.each([
  [{ errorType: 'quota', errorCode: 'quota_exceeded', message: 'Any words' }, true],
  [{ errorType: 'rate_limit', errorCode: 'user_weekly_rate_limited', message: 'Any words' }, true],
  [{ errorType: 'rate_limit', message: 'Please try again in 3 hours.' }, true],
  [{ errorType: 'rate_limit', message: 'Please try again in 1 minute.' }, false],
  [{ errorType: 'query', message: '500 Internal error' }, false],
])('for Copilot CLI, %j is a limit: %s', (data, expected) => {
  expect(isAtLimit(played(copilot).write(1, { type: 'session.error', data }))).toBe(expected)
})

describe('Gemini CLI', () => {
  test('a throttle that outlasted its retries is no limit, despite the advice on quotas', () => {
    const content = '[API Error: Resource has been exhausted (e.g. check quota).]\nPlease request a quota increase'
    expect(played(gemini).write(1, { type: 'error', content }).statusReason).toBe('API error')
  })

  test('a limit keeps its reset through a hook that overtook it and a !command', () => {
    const { write, hook } = played(gemini)
    hook(1, 'AfterAgent')
    const content = '[API Error: You have exhausted your capacity on this model. Your quota will reset after 2h0m0s.]'
    write(0, { type: 'error', content })
    const text =
      'I ran the following shell command:\n```sh\nls\n```\n\nThis produced the following result:\n```\na\n```'
    const session = write(9, { type: 'user', content: [{ text }] })
    expect(session).toMatchObject({ ...AT_LIMIT, resetsAt: RESET, titleSource: null, messageCount: 3 })
  })
})

test.each([
  [{ status_code: 429 }, false],
  [{ status_code: 429, retryable: true, retry_count: 0, max_retries: 3 }, false],
  [{ status_code: 429, retryable: true, retry_count: 2, max_retries: 3 }, true],
  [{ status_code: 429, retryable: true, error: { message: 'The usage limit has been reached' } }, true],
  [{ status_code: 402, retryable: true, reason: 'rate_limit' }, false],
  [{ status_code: 400, retryable: false, reason: 'billing' }, true],
  [{ status_code: 500, retryable: true, retry_count: 2, max_retries: 3 }, false],
])('for Hermes, %j is a limit: %s', (extra, expected) => {
  expect(isAtLimit(played(hermes).hook(1, 'api_request_error', { extra }))).toBe(expected)
})

test.each([
  ['You exceeded your current quota, please check your plan and billing details.', 'untimed'],
  ['You exceeded your current quota. Please retry in 23.5s.', 'none'],
  ['Quota exceeded for generate_content_requests_per_minute', 'none'],
  ['Quota exceeded, limit: 0. Please retry in 23s.', 'untimed'],
  ['Rate limit reached. Please try again in 900ms.', 'none'],
  ['Rate limit reached. Please try again in 1h30m.', 90 * MINUTE],
  ['Weekly usage limit reached. It will reset in 2 days 3 hours.', 51 * HOUR],
  ['Your credit balance is too low', 'untimed'],
])("a provider's %j lasts: %s", (message, expected) => {
  const limit = limitIn({ message, time: 0 })
  expect(limit ? (limit.resetsAt ?? 'untimed') : 'none').toBe(expected)
})
