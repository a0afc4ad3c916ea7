/** The header in which the page sends its key. */
export const KEY_HEADER = 'x-handshake-key'

/** A sign-in hands the key over after this, in the fragment of an address, which a browser sends to no server. */
export const KEY_FRAGMENT = '#key='
