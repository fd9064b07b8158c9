# Usage: test_cxx.sh COMPILER UNIT LIBRARY [MPI's include flags...]
# The headers compile without a warning as C++, from C++11 on, and both.c runs as it does in C.
. "$SOURCE/tests/install/user.sh"
need "$1"
here="$SOURCE/tests/install"
compile=("$1" -Wall -Wextra -Wpedantic -Wshadow -Werror "-I$SOURCE/include")

"${compile[@]}" -std=c++11 -x c++ "$here/both.c" -x none "$2" "$3" "-Wl,-rpath,${3%/*}" -o both
./both
printf '#include <complex>\nextern "C" {\n#include "both_kernels.h"\n}\n' |
    "${compile[@]}" -std=c++20 "-I$here" -fsyntax-only -x c++ -
if [ $# -gt 3 ]; then
    "${compile[@]}" -std=c++11 "${@:4}" -fsyntax-only -x c++ "$here/program/ranks.c"
fi
