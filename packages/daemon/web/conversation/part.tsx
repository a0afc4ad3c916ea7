import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import type { Image, Part, ToolCall, ToolResult } from '../../src/model/message.ts'
import { isEmbeddedRaster } from '../text/addresses.ts'
import { Code } from '../text/code.tsx'
import { Markdown } from '../text/markdown.tsx'
import { Marked } from '../text/marks.tsx'
import { Fold } from '../ui/fold.tsx'
import { Icon } from '../ui/icon.tsx'

// biome-ignore lint/suspicious/noControlCharactersInRegex: they begin with the escape character
const TERMINAL_CODES = /\x1b\[[\d;?]*[A-Za-z]/g

export function PartView({ part, startOpen }: { part: Exclude<Part, ToolCall>; startOpen: boolean }): JSX.Element {
  switch (part.type) {
    case 'text':
      return <Markdown text={part.text} />
    case 'image':
      return <Picture image={part} />
    case 'reasoning':
    case 'summary':
      return (
        <Fold
          startOpen={startOpen}
          summary={part.type === 'summary' ? 'Summary of the conversation so far' : 'Thinking'}
        >
          <div class={part.type}>
            <Markdown text={part.text} />
          </div>
        </Fold>
      )
    case 'tool_result':
      return (
        <Fold startOpen={startOpen} summary="Tool result">
          <Result result={part} />
        </Fold>
      )
    case 'notice':
      return (
        <p class="notice" data-tone={part.kind}>
          <Icon name={part.kind === 'finished' ? 'check' : 'alert'} />
          <span>
            <Marked>{part.text || part.kind}</Marked>
          </span>
        </p>
      )
  }
}

export function Result({
  result: { output, images = [] },
  language,
}: {
  result: ToolResult
  language?: string
}): JSX.Element {
  return (
    <>
      {output.trim() ? (
        <Code text={output.replace(TERMINAL_CODES, '')} language={language} />
      ) : (
        images.length === 0 && <p class="muted">No output</p>
      )}
      {images.map((image, index) => (
        <Picture key={index} image={image} />
      ))}
    </>
  )
}

function Picture({ image: { mediaType, data } }: { image: Image }): JSX.Element {
  const [enlarged, setEnlarged] = useState(false)
  const source = `data:${mediaType};base64,${data}`
  if (!isEmbeddedRaster(source)) return <p class="muted">An image that is not shown ({mediaType})</p>
  return (
    <button
      type="button"
      class="picture"
      aria-pressed={enlarged}
      title="Enlarge"
      onClick={() => setEnlarged(!enlarged)}
    >
      <img src={source} alt="Attachment" />
    </button>
  )
}
