#!/usr/bin/env node
// Loading code is most of what the frequent commands cost, so they have small bundles of their own.
const [command, argument = ''] = process.argv.slice(2)

if (command === 'hook' && /^\w/.test(argument)) require('../dist/hook.cjs')
else if (['list', 'restore', 'search', 'status'].includes(command)) require('../dist/quick.cjs')
else require('../dist/cli.cjs')
