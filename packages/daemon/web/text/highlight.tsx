import bash from 'highlight.js/lib/languages/bash'
import c from 'highlight.js/lib/languages/c'
import css from 'highlight.js/lib/languages/css'
import diff from 'highlight.js/lib/languages/diff'
import go from 'highlight.js/lib/languages/go'
import ini from 'highlight.js/lib/languages/ini'
import java from 'highlight.js/lib/languages/java'
import javascript from 'highlight.js/lib/languages/javascript'
import json from 'highlight.js/lib/languages/json'
import python from 'highlight.js/lib/languages/python'
import ruby from 'highlight.js/lib/languages/ruby'
import rust from 'highlight.js/lib/languages/rust'
import sql from 'highlight.js/lib/languages/sql'
import typescript from 'highlight.js/lib/languages/typescript'
import xml from 'highlight.js/lib/languages/xml'
import yaml from 'highlight.js/lib/languages/yaml'
import { createLowlight } from 'lowlight'
import type { ComponentChildren } from 'preact'

/** Some grammars take quadratic time. */
const MAX_HIGHLIGHTED = 20_000

const lowlight = createLowlight({
  ...{ bash, c, css, diff, go, ini, java, javascript },
  ...{ json, python, ruby, rust, sql, typescript, xml, yaml },
})
lowlight.registerAlias({ c: ['cpp', 'cc', 'hpp'], bash: ['shell', 'console'] })

type Node = ReturnType<typeof lowlight.highlight>['children'][number]

/** `language` is a name or a file extension. One that is not known leaves the code plain. */
export function highlight(code: string, language = ''): ComponentChildren {
  if (code.length > MAX_HIGHLIGHTED || !lowlight.registered(language)) return code
  return lowlight.highlight(language, code).children.map(toElement)
}

export function languageOf(path: string): string | undefined {
  return /\.(\w+)$/.exec(path)?.[1]
}

function toElement(node: Node): ComponentChildren {
  if (node.type !== 'element') return node.type === 'text' ? node.value : null
  return <span class={[node.properties.className].flat().join(' ')}>{node.children.map(toElement)}</span>
}
