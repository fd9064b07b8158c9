# Reads one page of the manual, and reports each relative link whose file or heading does not exist.

function is_fence(line) {
    return line ~ /^[ \t]*```/
}

# A heading's anchor is its text in lower case, with hyphens for spaces and no other punctuation.
function has_anchor(file, anchor,    line, in_code, found) {
    while ((getline line < file) > 0) {
        if (is_fence(line))
            in_code = !in_code
        if (!in_code && sub(/^#+ /, "", line)) {
            gsub(/[^A-Za-z0-9_ -]/, "", line)
            gsub(/ /, "-", line)
            found = found || tolower(line) == anchor
        }
    }
    close(file)
    return found
}

function leads_somewhere(link,    part, file) {
    split(link, part, "#")
    file = FILENAME
    if (part[1] != "") {
        sub(/[^\/]*$/, "", file)
        file = file part[1]
    }
    return file ~ /^[A-Za-z0-9_.\/-]+$/ && !system("test -e ./" file) &&
           (part[2] == "" || has_anchor("./" file, part[2]))
}

is_fence($0) { skipping = !skipping }

!skipping {
    gsub(/`[^`]*`/, "")
    for (rest = $0; match(rest, /\]\([^)]*\)/);) {
        link = substr(rest, RSTART + 2, RLENGTH - 3)
        rest = substr(rest, RSTART + RLENGTH)
        if (link !~ /^https?:/ && !leads_somewhere(link)) {
            print FILENAME ":" FNR ": the link to " link " leads nowhere"
            failed = 1
        }
    }
}

END { exit failed }
