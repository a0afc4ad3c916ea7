import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { gunzipSync } from 'node:zlib'
import { anthropicMessages } from './anthropic-messages.ts'
import { chatCompletions } from './chat-completions.ts'
import type { Answer, Prompt } from './dialect.ts'
import { geminiContent } from './gemini.ts'
import { openaiResponses } from './openai-responses.ts'
import { createScript, type Script } from './script.ts'

const dialects = [anthropicMessages, openaiResponses, chatCompletions, geminiContent]

const LIMIT_NOTICE = 'The usage limit has been reached'

export interface Model {
  url: string
  script: Script
  /** The requests that were accepted, oldest first. */
  prompts: Prompt[]
  /** Why the others were not. */
  refusals: string[]
  close(): void
}

/** A scripted model on loopback that refuses what providers refuse. */
export async function startModel(): Promise<Model> {
  const script = createScript()
  const prompts: Prompt[] = []
  const refusals: string[] = []

  function refuse(response: ServerResponse, reasons: string[]): void {
    refusals.push(...reasons)
    fail(response, 400, 'invalid_request_error', reasons.join('; '))
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ''] = (request.url ?? '').split('?')
    const dialect = dialects.find((each) => each.path.test(path))
    if (!dialect || request.method !== 'POST') return fail(response, 404, 'not_found_error', `${path} is not served`)

    const bytes = await buffer(request)
    const body: unknown = JSON.parse(String(request.headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes))
    const reasons = dialect.refusals(body)
    if (reasons.length > 0)
      return refuse(
        response,
        reasons.map((reason) => `${dialect.name}: ${reason}`),
      )

    const prompt = dialect.read(body, path)
    prompts.push(prompt)
    const step = script.next(prompt)
    if (step !== 'usage-limit') return send(response, dialect.answer(step, body, path))
    // Without this, OpenCode spreads its retries over more than a minute.
    response.setHeader('retry-after-ms', '1')
    fail(response, 429, 'usage_limit_reached', LIMIT_NOTICE, dialect.limitDetails)
  }

  const server = createServer((request, response) => {
    serve(request, response).catch((error) => {
      // An agent that exits cuts off the request it was sending.
      if (request.complete) refuse(response, [`unreadable request: ${error}`])
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const address = server.address()
  if (typeof address !== 'object' || !address) throw new Error('The scripted model has no port.')

  return {
    url: `http://127.0.0.1:${address.port}`,
    script,
    prompts,
    refusals,
    close: () => server.close().closeAllConnections(),
  }
}

function send(response: ServerResponse, answer: Answer, status = 200): void {
  if ('json' in answer) {
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(answer.json))
    return
  }
  response.writeHead(status, { 'content-type': 'text/event-stream' })
  for (const event of answer.events) {
    if (typeof event !== 'string' && event.type) response.write(`event: ${event.type}\n`)
    response.write(`data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`)
  }
  response.end()
}

function fail(response: ServerResponse, status: number, type: string, message: string, details?: object): void {
  send(response, { json: { type: 'error', error: { type, message, ...details } } }, status)
}
