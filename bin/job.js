// The entry of a job's thread. It starts for every restore, so it too runs from a code cache.
require('./code-cache.js').runBundle('job')
