import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { gunzipSync } from 'node:zlib'
import { anthropicMessages } from './anthropic-messages.ts'
import { chatCompletions } from './chat-completions.ts'
import { type Answer, type Prompt, type Rejection, tokensIn } from './dialect.ts'
import { geminiContent } from './gemini.ts'
import { openaiResponses } from './openai-responses.ts'
import { createScript, type Script } from './script.ts'

const dialects = [anthropicMessages, openaiResponses, chatCompletions, geminiContent]

const LIMIT_NOTICE = 'The usage limit has been reached'
const THROTTLE: Rejection = {
  headers: { 'retry-after': 1 },
  error: { type: 'rate_limit_error', message: 'Rate limit reached for requests' },
}

export interface Request extends Prompt {
  account: string
  /** Epoch milliseconds. */
  time: number
  tokens: number
}

export interface Model {
  /** Each agent adds its name, as `url/NAME`, and so has an account of its own. */
  url: string
  script: Script
  /** The requests that were well formed, oldest first. */
  prompts: Request[]
  /** Why the others were not. */
  refusals: string[]
  /** When each account's limit ends, in epoch milliseconds. Until then, it is refused everything. */
  resets: Map<string, number>
  close(): void
}

/** A scripted model on loopback that refuses what providers refuse. */
export async function startModel(): Promise<Model> {
  const script = createScript()
  const prompts: Request[] = []
  const resets = new Map<string, number>()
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
    const [account = '', time] = [path.split('/')[1], Date.now()]
    prompts.push({ ...prompt, account, time, tokens: tokensIn(body) })
    if (time < (resets.get(account) ?? 0)) return reject(response, dialect.limit(resets.get(account), account))

    const step = await script.next(prompt)
    if (step === 'throttle') return reject(response, THROTTLE)
    if (step === 'usage-limit') return reject(response, dialect.limit(undefined, account))
    if (!('limitFor' in step)) return send(response, dialect.answer(step, body, path))
    // Providers count in whole seconds.
    resets.set(account, Math.ceil((time + step.limitFor) / 1000) * 1000)
    reject(response, dialect.limit(resets.get(account), account))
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
    resets,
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

function reject(response: ServerResponse, { headers = {}, error }: Rejection): void {
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value)
  fail(response, 429, 'usage_limit_reached', LIMIT_NOTICE, error)
}
