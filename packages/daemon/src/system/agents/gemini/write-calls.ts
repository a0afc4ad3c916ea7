import type { AnsweredCall } from '../../../model/history.ts'
import { toContentPart } from '../gemini-parts.ts'
import { type NativeTool, nativeTool } from '../gemini-tools.ts'
import { splitCall } from '../split-call.ts'

export function nativeCalls(call: AnsweredCall, cwd: string, timestamp: string): (NativeTool & { result: object[] })[] {
  const { isError, output, images } = call
  return splitCall(call).map(({ id, action }) => {
    const tool = nativeTool(call, action, cwd, 'replace')
    return {
      id,
      ...tool,
      timestamp,
      status: isError ? 'error' : 'success',
      result: [
        { functionResponse: { id, name: tool.name, response: isError ? { error: output } : { output } } },
        ...images.map(toContentPart),
      ],
      resultDisplay: isError ? output : (tool.resultDisplay ?? output),
      renderOutputAsMarkdown: false,
    }
  })
}
