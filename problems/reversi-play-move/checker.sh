#!/bin/sh
# Compares tokens, but after an illegal move also accepts the input's own ninth line.
# It is a script, so that judging needs no compiler but the solution's. Arguments: INPUT OUTPUT ANSWER.
# shellcheck disable=SC2046,SC2086 # Splitting at spaces is what gives the tokens.
set -f
export LC_ALL=C

# Enough of a file's tokens, with one space between them. A shell would drop a NUL byte, so it becomes `?`.
tokens() {
    tr -s '\000\t-\r' '?     ' <"$1" | head -c 200
}

reject() {
    printf '%s\n' "$1 ($move is $legality)" >&2
    exit 1
}

output=$(tokens "$2")
output=${output#"$(printf '\357\273\277')"}
answer=$(tokens "$3")
set -- $(tokens "$1")
board="$1 $2 $3 $4 $5 $6 $7 $8" moved_last=$9 move=${10}

set -- $answer
if [ $# -ne 9 ]; then
    echo "the jury's answer is not a position" >&2
    exit 3
fi
# Every legal move changes the board.
legality=legal also=$9
[ "$board" != "$1 $2 $3 $4 $5 $6 $7 $8" ] || legality=illegal also=$moved_last

set -- $output
line=1
for wanted in $answer; do
    if [ "${1-}" != "$wanted" ] && [ "$line ${1-}" != "9 $also" ]; then
        [ "$line" -lt 9 ] || [ "$also" = "$wanted" ] || wanted="$wanted or $also"
        reject "line $line: expected $wanted, found ${1-the end of the output}"
    fi
    shift
    line=$((line + 1))
done
[ $# -eq 0 ] || reject "after line 9: expected nothing more, found $1"
