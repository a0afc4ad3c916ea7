/** The hidden command that the scripts ask. They know no command themselves, and treat its answer only as data. */
export const COMPLETE_COMMAND = '__complete'
/** The answer that leaves completion to the shell's own file names. */
export const PATHS = ':paths'

// `compgen -W` would expand the words that it is given, so the reply is built by hand.
const bash = `_handshake() {
  local word line words=()
  # Bash splits --flag=value into three words.
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD}"; do
    [[ $word == = ]] || words+=("$word")
  done
  [[ $word == = ]] && words+=('')
  COMPREPLY=()
  while IFS= read -r line; do
    if [[ $line == ${PATHS} ]]; then
      compopt -o default 2>/dev/null
    else
      COMPREPLY+=("\${line%%$'\\t'*}")
    fi
  done < <(handshake ${COMPLETE_COMMAND} -- "\${words[@]}" 2>/dev/null)
}
complete -F _handshake handshake`

const zsh = `#compdef handshake
_handshake() {
  local line
  local -a described
  for line in \${(f)"$(handshake ${COMPLETE_COMMAND} -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"}; do
    if [[ $line == ${PATHS} ]]; then
      compset -P '--*='
      _files
      return
    fi
    described+=("\${\${line/$'\\t'/:}%:}")
  done
  _describe -V handshake described
}
if [[ $funcstack[1] == _handshake ]]; then _handshake "$@"; else compdef _handshake handshake; fi`

const fish = `function __handshake_complete
    set -l words (commandline -opc)
    set -e words[1]
    set -l partial (commandline -ct)
    set -l lines (handshake ${COMPLETE_COMMAND} -- $words "$partial" 2>/dev/null)
    if test "$lines" = ${PATHS}
        __fish_complete_path (string replace -r -- '^--[^=]*=' '' "$partial")
    else
        string join -- \\n $lines
    end
end
complete -c handshake -f -k -a '(__handshake_complete)'`

export const scripts = { bash, zsh, fish }
