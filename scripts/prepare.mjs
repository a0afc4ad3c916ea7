// npm runs this for `npm pack` and for an install from a git URL, where the workspace is not installed yet.
// pnpm runs it at the end of its own install, which is then setup's business or the developer's.
if (!process.env.npm_config_user_agent?.startsWith('pnpm/')) await import('./setup.mjs')
