Set Shell bash
Set FontFamily "DejaVu Sans Mono"
Set FontSize 15
Set Width 960
Set Height 600
Set Padding 16
Set Framerate 10
Set CursorBlink false
Set TypingSpeed 40ms
Set WaitTimeout 60s

Type "handshake run claude --then codex --yes"
Sleep 1s
Enter
Wait+Screen /accept edits on/
Sleep 1s
Type "Fix the typo in the greeting, and add a test"
Sleep 500ms
Enter
Wait+Screen /and the new test passes/
Sleep 6s
