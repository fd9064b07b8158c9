# The installed manual pages and completion know every command and option, and offer only values that exist.
. "$SOURCE/tests/install/user.sh"
need groff
unpack
export PATH="$prefix/bin:$PATH" PITH_DEVICE=serial
# shellcheck source=tools/pith/completion.bash
. "$prefix/share/bash-completion/completions/pith"

# What Tab offers after these words, the last of which is being typed.
offers() (
    set +euo pipefail
    trap - ERR
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _pith "$1" "${@: -1}" "${@: -2:1}"
    echo "${COMPREPLY[*]}"
)

holds() {
    grep -qwF -e "$2" <<<"$1" || fail "'$2' is not in: $1"
}

page() {
    gzip -dc "$prefix/share/man/man1/$1.1.gz" | groff -man -ww -Tascii -P-cbou -rLL=200n -rHY=0 2>warnings
    [ ! -s warnings ] || fail "$(cat warnings)"
}

# check_options TEXT COMMAND...
check_options() {
    local text=$1 offered options
    shift
    offered=$(offers "$@" -)
    options=$("$@" --help | grep '^  -' | cut -c1-21 | grep -oE ' --?[A-Za-z][a-z-]*')
    for option in $options; do
        holds "$text" "$option"
        holds "$offered" "$option"
    done
    [ "$(wc -w <<<"$offered")" = "$(wc -w <<<"$options")" ] || fail "$* offers $offered"
}

manual=$(page pith)
holds "$manual" "Pith $VERSION"
commands=$(offers pith '')
for command in run solve report; do
    holds "$commands" $command
done
for command in ${commands%% --*}; do
    check_options "$(sed -n "/^   pith $command /,/^ *Examples/p" <<<"$manual")" pith "$command"
done
check_options "$(page pith-kernels)" pith-kernels
if [ -e "$prefix/bin/pith-mpi" ]; then
    check_options "$(page pith-mpi)" pith-mpi solve
fi

[ "$(offers pith run softm)" = softmax ]
[ "$(offers pith run --size = sm)" = small ]
[ "$(offers pith run --no-verify softm)" = softmax ]
[ -z "$(offers pith run --json '')" ] # which leaves it to Bash's file names
[ -z "$(offers pith-kernels -o '')" ]

# A command that is given a wrong name lists the right ones.
same_names() {
    local offered listed
    offered=$(offers pith "$@" '')
    listed=$(pith "$@" unheard-of $operand 2>&1 | sed -n 's/.*(of \(.*\)).*/\1/p' | tr -d ,) || true
    [ "$offered" = "$listed" ] || fail "pith $* offers '$offered', but takes '$listed'"
}
operand=stream same_names run --size
operand=poisson2d:3 same_names solve --method
operand=poisson2d:3 same_names solve --precond
operand=poisson2d:3 same_names matrix
for backend in $(pith devices --json - | sed -n 's/.*"backend": *"\([a-z]*\).*/\1/p' | grep .); do
    holds "$(offers pith run --backend '')" "$backend"
done
