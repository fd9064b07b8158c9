# Reads one page of the manual, and deals with each block of code as the word after its language says.
#
#   ```c examples/01_for.h   An excerpt of a file that the tests build. Spacing is ignored, and a line that is
#                            only ... or /* ... */ skips lines. The one form for other languages than C.
#   ```c kernels.h           A kernel file. It is only included, not built, if its name ends in _generic.h.
#   ```c main.c              A source file. If it defines main, it is also run.
#   ```text main.out         What that program prints.
#   ```c solve.inc           A fragment, which pages/PAGE.c must include.
#
# A block with a plain name is added to the file of that name in the folder `work`, for check_page.sh.

BEGIN {
    compiled = "^(c|cmake|make|meson|python|fortran)$"
    shown = "^(text|sh|json|cpp|cuda)?$"
}

function fault(message) {
    print FILENAME ":" start ": " message
    failed = 1
}

function squeezed(text) {
    gsub(/[ \t]+/, " ", text)
    gsub(/^ | $/, "", text)
    return text
}

# Whether the block from its line k on is at line `at` of the source.
function matches(k, at) {
    for (; k <= lines; k++) {
        if (squeezed(block[k]) ~ /^(\.\.\.|\/\* \.\.\. \*\/)$/)
            return occurs(k + 1, at)
        if (at > source_lines || squeezed(block[k]) != source[at++])
            return 0
    }
    return 1
}

function occurs(k, from) {
    for (; from <= source_lines + 1; from++)
        if (matches(k, from))
            return 1
    return 0
}

function check_excerpt(    line) {
    for (source_lines = 0; (getline line < name) > 0;)
        source[++source_lines] = squeezed(line)
    close(name)
    if (name !~ /^(bench|examples|include|src|tests)\// || !source_lines)
        fault(name " is not a file that the tests build")
    else if (!occurs(1, 1))
        fault("this block is not in " name)
}

function extract(    file, k) {
    file = work "/" name
    if (language == "c")
        print "#line " (start + 1) " \"" FILENAME "\"" > file
    for (k = 1; k <= lines; k++)
        print block[k] > file
}

function end_block() {
    if (language !~ compiled && language !~ shown)
        fault("unknown language " language)
    else if (name ~ /\//)
        check_excerpt()
    else if (language == "c" && name ~ /\.(h|c|inc)$/ || language == "text" && name ~ /\.out$/)
        extract()
    else if (language ~ compiled || name != "")
        fault("nothing compiles this block; tests/manual/blocks.awk says how to name it")
}

/^[ \t]*```/ {
    if (start) {
        end_block()
        start = 0
    } else {
        sub(/^[ \t]*`+/, "")
        start = FNR
        lines = 0
        language = $1
        name = $2
    }
    next
}

start { block[++lines] = $0 }

END {
    if (start)
        fault("this block never ends")
    exit failed
}
