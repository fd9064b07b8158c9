# cmake -DSOURCE=<Pith's tree> -DOUTPUT=<file.c> -P WriteCommit.cmake
#
# Defines the commit that result files name. It runs in every build, and touches OUTPUT only to change it.
cmake_minimum_required(VERSION 3.22)
file(STRINGS "${SOURCE}/cmake/commit.txt" commit REGEX "^[0-9a-f]+$") # `git archive` fills this in
string(SUBSTRING "${commit}" 0 12 commit)
if(NOT "$ENV{PITH_COMMIT}" STREQUAL "")
    string(REGEX REPLACE "[^A-Za-z0-9._+-]" "_" commit "$ENV{PITH_COMMIT}")
elseif(EXISTS "${SOURCE}/.git") # or git would describe a project that holds a copy of Pith
    execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=* WORKING_DIRECTORY "${SOURCE}"
        OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(commit STREQUAL "")
    set(commit unknown)
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "const char built_commit[] = \"@commit@\";\n" @ONLY)
