# cmake -DSOURCE=<a library's folder> -DVERSION=<x.y.z> -DOUTPUT=<file.map> -P WriteExports.cmake
#
# Writes a shared library's version script. The compiler hides all but PITH_API and PITH_INTERNAL declarations.
# The first are the API. The second serve libpith_mpi and the commands, and their version names the release, so
# the loader refuses to pair binaries of two releases.
cmake_minimum_required(VERSION 3.22)
file(GLOB_RECURSE headers "${SOURCE}/*.h")
set(internal "")
foreach(header IN LISTS headers)
    file(READ "${header}" text)
    string(REGEX MATCHALL "\nPITH_INTERNAL[^;(]*" declarations "${text}")
    foreach(declaration IN LISTS declarations)
        string(REGEX MATCH "([a-z0-9_]+)$" name "${declaration}")
        string(APPEND internal "        ${CMAKE_MATCH_1};\n")
    endforeach()
endforeach()

set(script "PITH {\n    global: pith_*;\n    local: *;\n};\n")
if(internal)
    string(PREPEND script "PITH_PRIVATE_${VERSION} {\n    global:\n${internal}};\n\n")
endif()
file(WRITE "${OUTPUT}" "${script}")
