import type { History, Step } from '../../../packages/daemon/src/model/history.ts'
import type { Image, Text } from '../../../packages/daemon/src/model/message.ts'
import { anthropicRefusals } from './anthropic-messages.ts'
import { chatRefusals } from './chat-completions.ts'
import { geminiRefusals } from './gemini.ts'
import { responsesRefusals } from './openai-responses.ts'

const NEXT_PROMPT: Step = { role: 'user', parts: [{ type: 'text', text: 'Please carry on' }] }

/** Every reason for which some provider would refuse a history, sent as it is with one more prompt. */
export function refusalsOf(history: History): string[] {
  const [model, steps] = ['some-model', [...history, NEXT_PROMPT]]
  return [
    ...anthropicRefusals({ model, messages: steps.flatMap(asAnthropic) }),
    ...responsesRefusals({ model, input: steps.flatMap(asResponses) }),
    ...chatRefusals({ model, messages: steps.flatMap(asChat) }),
    ...geminiRefusals({ contents: steps.flatMap(asGemini) }),
  ]
}

const urlOf = ({ mediaType, data }: Image): string => `data:${mediaType};base64,${data}`

function asAnthropic(step: Step): object[] {
  const block = (part: Text | Image): object =>
    part.type === 'text' ? part : { type: 'image', source: { type: 'base64', data: part.data } }
  if (step.role === 'user') return [{ role: 'user', content: step.parts.map(block) }]

  const said = step.text === undefined ? [] : [{ type: 'text', text: step.text }]
  const calls = step.calls.map(({ id, name, input }) => ({ type: 'tool_use', id, name, input }))
  const results = step.calls.map(({ id, output, images, isError }) => {
    const content = [{ type: 'text', text: output }, ...images.map(block)]
    return { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, is_error: isError, content }] }
  })
  return [{ role: 'assistant', content: [...said, ...calls] }, ...results]
}

function asResponses(step: Step): object[] {
  const block = (part: Text | Image): object =>
    part.type === 'text' ? { type: 'input_text', text: part.text } : { type: 'input_image', image_url: urlOf(part) }
  if (step.role === 'user') return [{ type: 'message', role: 'user', content: step.parts.map(block) }]

  return [
    ...(step.text ? [{ type: 'message', role: 'assistant', content: step.text }] : []),
    ...step.calls.map(({ id, name, input }) => ({
      type: 'function_call',
      call_id: id,
      name,
      arguments: JSON.stringify(input),
    })),
    ...step.calls.map(({ id, output }) => ({ type: 'function_call_output', call_id: id, output })),
  ]
}

function asChat(step: Step): object[] {
  const block = (part: Text | Image): object => (part.type === 'text' ? part : { image_url: { url: urlOf(part) } })
  if (step.role === 'user') return [{ role: 'user', content: step.parts.map(block) }]

  const calls = step.calls.map(({ id, name, input }) => ({ id, function: { name, arguments: JSON.stringify(input) } }))
  return [
    { role: 'assistant', content: step.text, tool_calls: calls.length > 0 ? calls : undefined },
    ...step.calls.map(({ id, output }) => ({ role: 'tool', tool_call_id: id, content: output })),
  ]
}

interface GeminiTurn {
  role: 'user' | 'model'
  parts: object[]
}

function asGemini(step: Step): GeminiTurn[] {
  const block = (part: Text | Image): object =>
    part.type === 'text' ? { text: part.text } : { inlineData: { mimeType: part.mediaType, data: part.data } }
  if (step.role === 'user') return [{ role: 'user', parts: step.parts.map(block) }]

  const said = step.text === undefined ? [] : [{ text: step.text }]
  const calls = step.calls.map(({ name, input }) => ({ functionCall: { name, args: input } }))
  const responses = step.calls.map(({ name, output, images }) => ({
    functionResponse: { name, response: { output }, parts: images.map(block) },
  }))
  const reply: GeminiTurn = { role: 'model', parts: [...said, ...calls] }
  return calls.length > 0 ? [reply, { role: 'user', parts: responses }] : [reply]
}
