// Preloaded into a hook, whose only timers are those for giving up. A daemon that it starts keeps its own.
if (process.argv[2] === 'hook') globalThis.setTimeout = () => {}
