/** The demo's project: what is committed, and what the session has changed since. */
export const sampleFiles = {
  committed: {
    'package.json': '{ "name": "shop", "scripts": { "test": "node --test" } }\n',
    'src/session.js': 'export const isExpired = (token, now) => token.expiresAt < now\n',
  },
  changed: {
    'src/session.js': 'export const isExpired = (token, now) => token.expiresAt * 1000 < now\n',
  },
}

const FAILURE = `Exit code 1
✖ refreshes a token that is about to expire
  AssertionError: expected 401 to equal 200
      at test/refresh.test.js:18:10
ℹ pass 11
ℹ fail 1`

/** A Claude Code transcript of a task that a usage limit cut short a moment ago. */
export function sampleTranscript(sessionId: string, cwd: string): string {
  const file_path = `${cwd}/src/session.js`
  const prompt = (content: string): object => ({ type: 'user', message: { role: 'user', content } })
  const reply = (text: string, call?: { id: string; name: string; input: object }): object => ({
    type: 'assistant',
    message: {
      id: `msg_${call?.id ?? 'end'}`,
      role: 'assistant',
      model: 'claude-sonnet-4-5',
      stop_reason: call ? 'tool_use' : 'end_turn',
      content: [{ type: 'text', text }, ...(call ? [{ type: 'tool_use', ...call }] : [])],
    },
  })
  const result = (tool_use_id: string, content: string, is_error = false): object => ({
    type: 'user',
    message: { role: 'user', content: [{ type: 'tool_result', tool_use_id, content, is_error }] },
  })

  const records = [
    prompt('Users are logged out straight after signing in. Find out why and fix it.'),
    reply('I will start with the expiry check.', { id: 'read', name: 'Read', input: { file_path } }),
    result('read', sampleFiles.committed['src/session.js']),
    reply('`expiresAt` is in seconds and `now` is in milliseconds, so every token looks expired.', {
      id: 'edit',
      name: 'Edit',
      input: { file_path, old_string: 'token.expiresAt < now', new_string: 'token.expiresAt * 1000 < now' },
    }),
    result('edit', 'The file has been updated.'),
    reply('Fixed: the check now compares milliseconds with milliseconds.'),
    prompt('Good. Do not change the token format, the mobile app depends on it. Now make the tests pass.'),
    reply('Running them.', { id: 'test', name: 'Bash', input: { command: 'npm test' } }),
    result('test', FAILURE, true),
    {
      type: 'assistant',
      isApiErrorMessage: true,
      error: 'rate_limit',
      quotaLimits: { status: 'rejected', resetsAt: Math.floor(Date.now() / 1000) + 3 * 3600 },
      message: { role: 'assistant', model: '<synthetic>', content: [{ type: 'text', text: 'Usage limit reached' }] },
    },
  ]
  const start = Date.now() - records.length * 1000
  const chain = records.map((record, index) => ({
    ...record,
    uuid: `sample-${index}`,
    parentUuid: index === 0 ? null : `sample-${index - 1}`,
    sessionId,
    cwd,
    gitBranch: 'fix/logout',
    timestamp: new Date(start + index * 1000).toISOString(),
  }))
  const title = { type: 'ai-title', aiTitle: 'Fix instant logout after sign-in', sessionId }
  return [...chain, title].map((record) => `${JSON.stringify(record)}\n`).join('')
}
