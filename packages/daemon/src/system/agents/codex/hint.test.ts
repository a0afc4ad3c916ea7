import { expect, it } from 'vitest'
import { hint } from './hint.ts'

it.each([
  ['SessionStart', {}, { event: 'start', tell: expect.any(Function), isNew: true }],
  ['SessionStart', { source: 'resume' }, { event: 'start', tell: expect.any(Function), isNew: false }],
  ['UserPromptSubmit', {}, { event: 'prompt', status: 'running', tell: expect.any(Function) }],
  [
    'PermissionRequest',
    { tool_name: 'Bash' },
    { event: 'activity', status: 'waiting', reason: 'permission to use Bash' },
  ],
  ['Stop', {}, { event: 'response', status: 'idle' }],
  [
    'PostModelRequest',
    { status: 'failed', error: 'You’ve hit your usage limit.' },
    { event: 'response', status: 'error' },
  ],
  ['PostModelRequest', { status: 'failed', error: 'Stream closed' }, { event: 'activity' }],
  ['SessionEnd', {}, { event: 'end', status: 'stopped' }],
  ['Novel', {}, { event: 'activity' }],
])('understands %s with %j', (name, fields, news) => {
  const payload = { session_id: 's', transcript_path: null, cwd: '/app', hook_event_name: name, ...fields }
  expect(hint(payload)).toEqual({ nativeId: 's', cwd: '/app', isOneOff: true, ...news })
})

it.each([null, 'text', {}, { session_id: 7 }])('passes over %j, which names no session', (payload) => {
  expect(hint(payload)).toBeUndefined()
})
