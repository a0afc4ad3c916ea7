import { z } from 'zod'
import { type Answer, type Dialect, type Entry, type Reply, refusalsBy, sign, USUAL_TOKENS } from './dialect.ts'

/** What Google documents as the signature of a call that another model made. */
const FOREIGN_SIGNATURE = 'skip_thought_signature_validator'

const object = z.record(z.string(), z.unknown())
const blob = z.object({ mimeType: z.string(), data: z.string() })
const part = z.object({
  text: z.string().optional(),
  thought: z.boolean().optional(),
  thoughtSignature: z.string().optional(),
  inlineData: blob.optional(),
  functionCall: z.object({ name: z.string(), args: object.optional() }).optional(),
  functionResponse: z
    .object({ name: z.string(), response: object, parts: z.array(z.object({ inlineData: blob })).default([]) })
    .optional(),
})
const request = z.object({
  systemInstruction: z.object({ parts: z.array(part) }).optional(),
  tools: z.array(z.object({ functionDeclarations: z.array(z.unknown()).default([]) })).default([]),
  contents: z.array(z.object({ role: z.enum(['user', 'model']), parts: z.array(part) })).min(1),
})

type Part = z.infer<typeof part>
type Turn = z.infer<typeof request>['contents'][number]

const callsOf = (turn?: Turn) => turn?.parts.filter(({ functionCall }) => functionCall) ?? []
const responsesOf = (turn?: Turn) => turn?.parts.flatMap(({ functionResponse }) => functionResponse ?? []) ?? []
const signCall = (name = '') => sign('gemini', name)

export const geminiRefusals = refusalsBy(request, function* ({ contents }) {
  for (const [index, turn] of contents.entries()) yield* turnRules(turn, contents[index - 1], contents[index + 1])

  const lastPrompt = contents.findLastIndex((turn) => turn.role === 'user' && responsesOf(turn).length === 0)
  for (const [first] of contents.slice(lastPrompt + 1).map(callsOf)) {
    if (first && ![FOREIGN_SIGNATURE, signCall(first.functionCall?.name)].includes(first.thoughtSignature ?? '')) {
      yield 'the first call of each step of the current turn needs a valid thought signature'
    }
  }
})

function* turnRules(turn: Turn, before?: Turn, after?: Turn): Iterable<string> {
  const [calls, responses] = [callsOf(turn), responsesOf(turn)]
  if (turn.parts.length === 0) yield 'a turn has no parts'
  if (turn.parts.some((each) => !(each.text || each.inlineData || each.functionCall || each.functionResponse))) {
    yield 'a part has no data'
  }
  if (calls.length > 0 && before?.role !== 'user') yield 'a call turn must follow a user or response turn'
  if (calls.length > 0 && calls.length !== responsesOf(after).length) {
    yield 'a call turn must be answered by one turn with as many responses'
  }
  if (responses.length > 0 && callsOf(before).length === 0) yield 'a response turn must directly follow a call turn'
  if (responses.some(({ name }) => !name)) yield 'a response has no name'
}

function* entriesOf(each: Part, speaker: Entry['kind']): Iterable<Entry> {
  const { text, thought, inlineData, functionCall, functionResponse } = each
  if (text) yield { kind: thought ? 'reasoning' : speaker, text }
  if (inlineData) yield { kind: 'image', text: inlineData.data }
  if (functionCall) yield { kind: 'call', text: `${functionCall.name} ${JSON.stringify(functionCall.args)}` }
  if (!functionResponse) return
  for (const value of Object.values(functionResponse.response)) {
    yield { kind: 'result', text: typeof value === 'string' ? value : JSON.stringify(value) }
  }
  for (const inner of functionResponse.parts) yield* entriesOf(inner, speaker)
}

function answer({ think, say, calls = [], tokens = USUAL_TOKENS }: Reply, _body: unknown, path: string): Answer {
  const parts = [
    ...(think ? [{ text: think, thought: true }] : []),
    ...(say ? [{ text: say }] : []),
    ...calls.map(({ name, input }, index) => ({
      functionCall: { name, args: input },
      thoughtSignature: index === 0 ? signCall(name) : undefined,
    })),
  ]
  const reply = {
    candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }],
    usageMetadata: { promptTokenCount: tokens, candidatesTokenCount: 50, totalTokenCount: tokens + 50 },
  }
  return path.endsWith(':streamGenerateContent') ? { events: [reply] } : { json: reply }
}

const PATH = /\/models\/([^/:]+):(?:streamG|g)enerateContent$/

export const geminiContent: Dialect = {
  name: 'Gemini',
  path: PATH,
  refusals: geminiRefusals,
  answer,
  // Gemini CLI retries any 429 for minutes, unless it names a daily quota.
  limit: () => ({
    error: {
      code: 429,
      status: 'RESOURCE_EXHAUSTED',
      details: [
        { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId: 'RequestsPerDay' }] },
      ],
    },
  }),
  read(body, path) {
    const { systemInstruction, tools, contents } = request.parse(body)
    const said = (parts: Part[], speaker: Entry['kind']) => parts.flatMap((each) => [...entriesOf(each, speaker)])
    return {
      model: path.match(PATH)?.[1] ?? '',
      offersTools: tools.some(({ functionDeclarations }) => functionDeclarations.length > 0),
      entries: [
        ...said(systemInstruction?.parts ?? [], 'system'),
        ...contents.flatMap(({ role, parts }) => said(parts, role === 'model' ? 'assistant' : 'user')),
      ],
    }
  },
}
