pkg_check_modules(libarchive REQUIRED IMPORTED_TARGET GLOBAL libarchive>=3.4)

add_library(pith_support STATIC
    claims.c command.c compression.c document.c input_file.c json_file.c outcome.c output_file.c pending_files.c
    terminal.c text.c)
target_include_directories(pith_support PUBLIC .. "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(pith_support PUBLIC Pith::pith PkgConfig::jansson PkgConfig::libarchive m)
pith_strict(pith_support)
