import { type Call, diffLines, type Setting, type Transcript } from './turn.ts'

export function claudeCodeTranscript({ random, id: sessionId, cwd, clock }: Setting, after?: string): Transcript {
  const common = { userType: 'external', entrypoint: 'cli', cwd, sessionId, version: '2.1.358', gitBranch: 'main' }
  let head = after ?? null
  let spent = 0

  function row(type: string, message: object, rest?: object): object {
    const parentUuid = head
    head = random.uuid()
    return { parentUuid, isSidechain: false, type, message, uuid: head, timestamp: clock(), ...rest, ...common }
  }

  /** Claude Code writes each block of a response as a row of its own. */
  function response(blocks: object[], stop: string): object[] {
    const envelope = { id: `msg_${random.bytes(12, 'hex')}`, type: 'message', role: 'assistant' }
    const usage = {
      input_tokens: random.between(1, 900),
      cache_creation_input_tokens: random.between(0, 9000),
      cache_read_input_tokens: random.between(9000, 150_000),
      output_tokens: random.between(20, 2000),
      server_tool_use: { web_search_requests: 0, web_fetch_requests: 0 },
      service_tier: 'standard',
      cache_creation: { ephemeral_1h_input_tokens: 0, ephemeral_5m_input_tokens: 0 },
    }
    spent +=
      usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens + usage.output_tokens
    const requestRef = random.uuid()
    return blocks.map((block, apiBlockIndex) =>
      row(
        'assistant',
        { ...envelope, model: 'claude-sonnet-4-6', usage, content: [block], stop_reason: stop },
        { apiBlockIndex, requestRef },
      ),
    )
  }

  return {
    path: `.claude/projects/${cwd.replace(/\W/g, '-')}/${sessionId}.jsonl`,
    header: [],
    spent: () => spent,
    records: ({ prompt, steps, reply }) => [
      row('user', { role: 'user', content: prompt }, { promptId: random.uuid(), permissionMode: 'default' }),
      ...steps.flatMap(({ thought, remark, call }) => {
        const id = `toolu_${random.bytes(12, 'hex')}`
        const { name, input, content, toolUseResult } = toolUse(call, cwd)
        const blocks = [
          ...(thought ? [{ type: 'thinking', thinking: thought, signature: random.bytes(400, 'base64') }] : []),
          ...(remark ? [{ type: 'text', text: remark }] : []),
          { type: 'tool_use', id, name, input },
        ]
        const result = { tool_use_id: id, type: 'tool_result', content, is_error: call.kind === 'shell' && call.failed }
        return [
          ...response(blocks, 'tool_use'),
          row('user', { role: 'user', content: [result] }, { toolUseResult, sourceToolAssistantUUID: head }),
        ]
      }),
      ...response([{ type: 'text', text: reply }], 'end_turn'),
      { type: 'last-prompt', lastPrompt: prompt.slice(0, 200), leafUuid: head, sessionId },
    ],
  }
}

function toolUse(call: Call, cwd: string): { name: string; input: object; content: string; toolUseResult: object } {
  if (call.kind === 'shell') {
    const toolUseResult = { stdout: call.output, stderr: '', interrupted: false, isImage: false }
    return { name: 'Bash', input: { command: call.command }, content: call.output, toolUseResult }
  }
  const filePath = `${cwd}/${call.path}`
  const whole = call.lines.join('\n')
  if (call.kind === 'read') {
    return {
      name: 'Read',
      input: { file_path: filePath },
      content: call.lines.map((line, index) => `${index + 1}\t${line}`).join('\n'),
      toolUseResult: { type: 'text', file: { filePath, content: whole, numLines: call.lines.length, startLine: 1 } },
    }
  }
  const [oldString, newString] = [call.before.join('\n'), call.after.join('\n')]
  const structuredPatch = [{ oldStart: 1, newStart: 1, lines: diffLines(call) }]
  return {
    name: 'Edit',
    input: { replace_all: false, file_path: filePath, old_string: oldString, new_string: newString },
    content: `The file ${filePath} has been updated successfully.`,
    toolUseResult: { filePath, oldString, newString, originalFile: whole, structuredPatch, userModified: false },
  }
}
