import { createHash } from 'node:crypto'
import type { FastifyReply } from 'fastify'
import { readPageFile } from './page-files.ts'

/** Answers a browser that has not signed in. It may not fetch the page's files, so the stylesheet comes inline. */
export function signedOut(reply: FastifyReply, cause: string): FastifyReply {
  const style = readPageFile('app.css')?.text ?? ''
  const hash = createHash('sha256').update(style).digest('base64')
  return reply
    .code(401)
    .type('text/html; charset=utf-8')
    .header(
      'content-security-policy',
      `default-src 'none'; style-src 'sha256-${hash}'; img-src data:; frame-ancestors 'none'`,
    )
    .send(`<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Handshake</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<main class="alone">
  <div class="empty">
    <h1>${cause}</h1>
    <p>A link signs one browser in to Handshake, once. Run this in a terminal for a new one.</p>
    <figure class="command" aria-label="Sign-in command"><code>handshake ui</code></figure>
  </div>
</main>
</html>`)
}
