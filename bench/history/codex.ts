import { type Call, diffLines, type Setting, type Transcript } from './turn.ts'

export function codexTranscript({ random, id, cwd, clock }: Setting): Transcript {
  const started = clock()
  const day = started.slice(0, 10).replaceAll('-', '/')
  let ordinal = 0
  let turn_id = ''
  let [inputs, outputs] = [0, 0]

  const row = (type: string, payload: object): object => ({ timestamp: clock(), ordinal: ordinal++, type, payload })
  const item = (payload: object): object => row('response_item', { id: random.uuid(), ...payload })
  const completed = (done: object): object =>
    row('event_msg', { type: 'item_completed', thread_id: id, turn_id, item: { id: random.uuid(), ...done } })

  function say(text: string): object[] {
    const id = `msg_${random.bytes(12, 'hex')}`
    return [
      completed({ type: 'AgentMessage', id, content: [{ type: 'Text', text }] }),
      item({ type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text }] }),
    ]
  }

  function think(text: string): object {
    const summary = [{ type: 'summary_text', text }]
    return item({ type: 'reasoning', summary, content: null, encrypted_content: random.bytes(900, 'base64') })
  }

  function use(call: Call): object[] {
    const call_id = `call_${random.bytes(12, 'hex')}`
    if (call.kind === 'edit') {
      const input = `*** Begin Patch\n*** Update File: ${call.path}\n@@\n${diffLines(call).join('\n')}\n*** End Patch`
      const output = `Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess. Updated the following files:\nM ${call.path}\n`
      return [
        item({ type: 'custom_tool_call', status: 'completed', call_id, name: 'apply_patch', input }),
        item({ type: 'custom_tool_call_output', call_id, output }),
      ]
    }
    const [cmd, text, exit_code] =
      call.kind === 'read' ? [`cat ${call.path}`, call.lines.join('\n'), 0] : [call.command, call.output, +call.failed]
    const output = `Chunk ID: ${random.bytes(3, 'hex')}\nWall time: 0.1 seconds\nProcess exited with code ${exit_code}\nOutput:\n${text}`
    const command = ['/bin/bash', '-c', cmd]
    return [
      item({ type: 'function_call', name: 'exec_command', arguments: JSON.stringify({ cmd }), call_id }),
      completed({ type: 'CommandExecution', id: call_id, command, aggregated_output: text, exit_code }),
      item({ type: 'function_call_output', call_id, output }),
    ]
  }

  /** Codex records each request, and then its running totals. */
  function tokenCount(): object[] {
    const [input, output] = [random.between(9000, 150_000), random.between(20, 2000)]
    inputs += input
    outputs += output
    const [usage, totals] = [usageOf(input, output), usageOf(inputs, outputs)]
    const request = { thread_id: id, turn_id, response_id: `resp_${random.bytes(12, 'hex')}`, model: 'gpt-5.5' }
    const info = { total_token_usage: totals, last_token_usage: usage, model_context_window: 258_400 }
    return [
      row('token_usage_record', { ...request, usage, thread_token_usage: totals }),
      row('event_msg', { type: 'token_count', info }),
    ]
  }

  const meta = { id, session_id: id, timestamp: started, cwd, cli_version: '0.177.3', source: 'cli' }
  return {
    path: `.codex/sessions/${day}/rollout-${started.slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`,
    header: [row('session_meta', { ...meta, history_mode: 'paginated', git: { branch: 'main' } })],
    spent: () => inputs + outputs,
    records({ prompt, steps, reply }) {
      turn_id = random.uuid()
      return [
        row('event_msg', { type: 'task_started', turn_id }),
        row('turn_context', { turn_id, cwd, approval_policy: 'on-request', model: 'gpt-5.5' }),
        item({ type: 'message', role: 'user', content: [{ type: 'input_text', text: prompt }] }),
        completed({ type: 'UserMessage', content: [{ type: 'text', text: prompt, text_elements: [] }] }),
        ...steps.flatMap(({ thought, remark, call }) => [
          ...(thought ? [think(thought)] : []),
          ...(remark ? say(remark) : []),
          ...use(call),
          ...tokenCount(),
        ]),
        ...say(reply),
        ...tokenCount(),
        row('event_msg', { type: 'task_complete', turn_id, last_agent_message: reply }),
      ]
    },
  }
}

function usageOf(input: number, output: number): object {
  return {
    input_tokens: input,
    cached_input_tokens: Math.floor(input * 0.9),
    cache_write_input_tokens: 0,
    output_tokens: output,
    reasoning_output_tokens: Math.floor(output / 3),
    total_tokens: input + output,
  }
}
