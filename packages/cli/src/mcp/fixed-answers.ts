import { packageFile } from '@handshake/core/build'
import { isObject, readStateFile } from '@handshake/core/files'

/** From the 2026 protocol on, each request names its version. */
const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion'

interface Fixed {
  method: string
  /** A notification has none. */
  answer?: string
}

/** Answers the lines whose answers the build recorded from the daemon's own server, in `api/mcp/record-answers.ts`. */
export function fixedAnswers(): (line: string) => Fixed | undefined {
  const recorded = new Map(Object.entries(readStateFile(packageFile('dist', 'mcp-answers.json')) ?? {}))
  return (line) => {
    const { jsonrpc, id, method, params = {} } = objectIn(line)
    if (jsonrpc !== '2.0' || typeof method !== 'string' || !isObject(params)) return undefined
    if (id === undefined) return method === 'notifications/initialized' ? { method } : undefined
    const version = isObject(params._meta) ? params._meta[VERSION_KEY] : undefined
    const wanted = method === 'initialize' && typeof params.protocolVersion === 'string' && params.protocolVersion
    const result =
      typeof version === 'string'
        ? recorded.get(`${method} ${version}`)
        : (recorded.get(`${method} ${wanted}`) ?? recorded.get(method))
    return result ? { method, answer: JSON.stringify({ jsonrpc, id, result }) } : undefined
  }
}

/** What is wrong with any other line is for the SDK to say. */
function objectIn(line: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(line)
    return isObject(value) ? value : {}
  } catch {
    return {}
  }
}
