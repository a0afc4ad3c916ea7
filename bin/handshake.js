#!/usr/bin/env node
// Loading code is most of what the frequent commands cost, so they have small bundles of their own.
const { runBundle } = require('./code-cache.js')

const [word, argument = ''] = process.argv.slice(2)
const command = word === 'ls' ? 'list' : word === 'resume' ? 'restore' : word
// In a terminal `restore` may open the picker, which only the whole bundle has.
const isQuick =
  command === 'restore'
    ? !process.stdout.isTTY
    : ['list', 'mcp', 'search', 'status', 'statusline', 'usage'].includes(command)
// Wherever it stands, since `--` may come first.
const needsAll = process.argv.some((word) => ['setup', 'uninstall', 'doctor'].includes(word))

if (command === 'hook' && /^\w/.test(argument)) require('../dist/hook.cjs')
else runBundle(isQuick ? `quick-${command}` : needsAll ? 'full' : 'cli')
