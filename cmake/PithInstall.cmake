# What `cmake --install` and CPack deliver, as the components "pith" and "mpi". No installed file names its own
# prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME pith)
set(staged "${PROJECT_BINARY_DIR}/package")
set(cmake_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Pith")
set(pkgconfig_folder "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# Sets <variable> to the way from one installed folder to another. Either may be absolute.
function(pith_way variable from to)
    cmake_path(ABSOLUTE_PATH from BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
    cmake_path(ABSOLUTE_PATH to BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
    cmake_path(RELATIVE_PATH to BASE_DIRECTORY "${from}" OUTPUT_VARIABLE way)
    set(${variable} "${way}" PARENT_SCOPE)
endfunction()

# ---- Libraries and headers ----

# Each set of targets has its own file, so that a user needs only the dependencies of what they ask for.
function(pith_install_targets file component)
    install(TARGETS ${ARGN} EXPORT ${file} COMPONENT ${component} INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    install(EXPORT ${file} NAMESPACE Pith:: DESTINATION "${cmake_folder}" COMPONENT ${component})
endfunction()

function(pith_install_pkgconfig name component)
    pith_way(to_libraries "${pkgconfig_folder}" "${CMAKE_INSTALL_LIBDIR}")
    pith_way(to_headers "${pkgconfig_folder}" "${CMAKE_INSTALL_INCLUDEDIR}")
    pith_way(to_commands "${pkgconfig_folder}" "${CMAKE_INSTALL_BINDIR}")
    configure_file(cmake/package/${name}.pc.in "${staged}/${name}.pc" @ONLY)
    install(FILES "${staged}/${name}.pc" DESTINATION "${pkgconfig_folder}" COMPONENT ${component})
endfunction()

set_target_properties(pith_kernels PROPERTIES EXPORT_NAME kernels)
pith_install_targets(PithTargets pith pith_shared pith_kernels)
pith_install_targets(PithStaticTargets pith pith_static)
pith_install_pkgconfig(pith pith)
install(DIRECTORY include/pith TYPE INCLUDE PATTERN mpi*.h EXCLUDE)

if(MPI_FOUND)
    set_property(TARGET pith_mpi_shared APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
    pith_install_targets(PithMpiTargets mpi pith_mpi_shared)
    pith_install_targets(PithMpiStaticTargets mpi pith_mpi_static)
    pith_install_pkgconfig(pith-mpi mpi)
    install(FILES include/pith/mpi.h include/pith/mpi_grid.h DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/pith" COMPONENT mpi)
endif()

# A Fortran module file suits only the compiler that made it, so a user's project builds its own.
install(DIRECTORY bindings/fortran DESTINATION "${cmake_folder}")

write_basic_package_version_file("${staged}/PithConfigVersion.cmake" COMPATIBILITY AnyNewerVersion)
install(FILES cmake/package/PithConfig.cmake "${staged}/PithConfigVersion.cmake" cmake/PithKernels.cmake
    DESTINATION "${cmake_folder}")

# ---- Commands and their manuals ----

# A page takes the options of its command from the command itself.
function(pith_install_page name target component)
    set(template "${PROJECT_SOURCE_DIR}/tools/pith/man/${name}.1.in")
    set(writer "${PROJECT_SOURCE_DIR}/tools/pith/man/write-page")
    set(program "$<TARGET_FILE:${target}>")
    if(CMAKE_CROSSCOMPILING AND CMAKE_CROSSCOMPILING_EMULATOR)
        list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
        set(script "#!/bin/sh\nexec '${emulator}' '${program}' \"$@\"\n")
        set(program "${staged}/emulated-${name}-$<CONFIG>")
        file(GENERATE OUTPUT "${program}" CONTENT "${script}" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    endif()
    add_custom_command(OUTPUT "${staged}/${name}.1" DEPENDS "${template}" "${writer}" ${target} VERBATIM
        COMMAND "${writer}" "${template}" "${program}" "${staged}/${name}.1")
    add_custom_target(${name}-page ALL DEPENDS "${staged}/${name}.1")
    add_dependencies(pith_installed ${name}-page)
    install(FILES "${staged}/${name}.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" COMPONENT ${component})
endfunction()

function(pith_install_command target component)
    if(BUILD_SHARED_LIBS)
        pith_way(to_libraries "${CMAKE_INSTALL_BINDIR}" "${CMAKE_INSTALL_LIBDIR}")
        set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${to_libraries}")
    endif()
    install(TARGETS ${target} COMPONENT ${component})
endfunction()

function(pith_install_completion name component)
    install(FILES tools/pith/completion.bash RENAME ${name} COMPONENT ${component}
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
endfunction()

# Builds what is installed, and no test.
add_custom_target(pith_installed)
add_dependencies(pith_installed pith_shared pith_static)
if(MPI_FOUND)
    add_dependencies(pith_installed pith_mpi_shared pith_mpi_static)
endif()

pith_install_page(pith-kernels pith_kernels pith)
pith_install_completion(pith-kernels pith)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/pith")
install(DIRECTORY docs examples DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/pith"
    PATTERN __pycache__ EXCLUDE PATTERN CMakeLists.txt EXCLUDE)

if(PITH_BUILD_COMMAND)
    add_dependencies(pith_installed pith_commands)
    pith_install_command(pith_command pith)
    pith_install_page(pith pith_command pith)
    pith_install_completion(pith pith)
    # Where `pith report` looks, whatever the data folder is.
    cmake_path(SET report_folder NORMALIZE "${CMAKE_INSTALL_BINDIR}/../share/pith")
    install(DIRECTORY tools/report DESTINATION "${report_folder}" PATTERN .* EXCLUDE PATTERN __pycache__ EXCLUDE)
endif()
if(PITH_BUILD_COMMAND AND MPI_FOUND)
    pith_install_command(pith_mpi_command mpi)
    pith_install_page(pith-mpi pith_command mpi) # whose options are those of `pith solve`
    pith_install_completion(pith-mpi mpi)
endif()
