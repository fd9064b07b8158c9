# Usage: test_exports.sh LIBRARY HEADER...
# A shared library exports exactly what its headers declare with PITH_API, beside the private version's symbols.
# Its archive defines no other name that a user's might meet.
set -euo pipefail
export LC_ALL=C
library=$1
shift

declared=$(cat "$@" | grep -v '^#' | tr '\n' ' ' | grep -oE 'PITH_API [^;(]*\(' | sed 's/.*[ *]//; s/($//' | sort -u)
exported=$(nm -D --defined-only "$library" | awk '$2 != "A" && $3 !~ /@@PITH_PRIVATE_/ { print $3 }' |
    sed 's/@@PITH$//' | sort)
diff --label declared --label exported -u <(echo "$declared") <(echo "$exported")

strays=$(nm --extern-only --defined-only "${library%.so*}.a" | awk 'NF == 3 && $3 !~ /^(pith_|[.]gomp)/ { print $3 }')
[ -z "$strays" ] || { echo "The archive defines names without pith_: $strays"; exit 1; }
