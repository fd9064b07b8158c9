# Bash completion for pith, pith-mpi and pith-kernels. The commands, options and workloads come from the programs.
# shellcheck shell=bash

# The first word of each indented line in the section $1 of the help on standard input.
_pith_section() {
    sed -n "/^$1:/,/^\$/s/^  \([a-z][a-z-]*\).*/\1/p"
}

# The lines of options in the help on standard input, as "-o --output DIR", without their descriptions.
_pith_option_lines() {
    sed -nE 's/^  ((-[A-Za-z], )*--?[A-Za-z][a-z-]*(, --?[A-Za-z][a-z-]*)*( [A-Z][A-Za-z=.]*)?).*/\1/p' | tr -d ,
}

_pith_values() {
    case $1 in
    --backend) echo serial openmp cuda opencl check all ;;
    --size) echo small medium large ;;
    --method) echo auto cg bicgstab gmres minres fgmres direct ;;
    --precond) echo auto none jacobi sgs chebyshev ilu ic amg lu ;;
    --verify) echo cuda opencl ;;
    esac
}

_pith() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 subcommand=${COMP_WORDS[1]} options offered
    if [[ $word == = ]]; then
        word=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    case $COMP_CWORD:${program##*/} in
    *:pith-kernels) options=$("$program" --help) ;;
    1:pith-mpi) offered="solve euler --help --version" ;;
    1:*) offered="$("$program" --help | _pith_section Commands) --help --version" ;;
    *:pith-mpi) options=$("${program%-mpi}" "$subcommand" --help) ;; # the same for solve, and it does not start MPI
    *) options=$("$program" "$subcommand" --help) ;;
    esac 2>/dev/null
    options=$(_pith_option_lines <<<"$options")

    if [[ $previous == -* ]] && grep -qE -- "(^| )$previous( -[-a-z]+)? [A-Z]" <<<"$options" 2>/dev/null; then
        offered=$(_pith_values "$previous")
    elif [[ $word == -* && -n $options ]]; then
        offered=$(tr ' ' '\n' <<<"$options" | grep '^-')
    elif [[ -n $options && ${program##*/}:$subcommand =~ ^pith:(run|list)$ ]]; then
        offered=$("$program" list 2>/dev/null | sed -n '2,/^$/s/ .*//p')
    elif [[ $subcommand == matrix && $previous == matrix ]]; then
        offered="info transpose color"
    fi
    mapfile -t COMPREPLY < <(compgen -W "$offered" -- "$word")
}

# Where nothing is offered, Bash completes file names.
complete -o default -F _pith pith pith-mpi pith-kernels
