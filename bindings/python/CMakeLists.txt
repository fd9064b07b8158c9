# The extension, and the rest of a wheel. Pith's own files lie within the package as they would under a prefix.
set(package "${PROJECT_BINARY_DIR}/python/pith")
file(GLOB sources CONFIGURE_DEPENDS native/*.c)
add_library(pith_python MODULE ${sources})
pith_strict(pith_python)
target_compile_options(pith_python PRIVATE -Wno-pedantic) # Python's slots hold functions as void *
target_include_directories(pith_python SYSTEM PRIVATE ${Python_INCLUDE_DIRS})
target_link_libraries(pith_python PRIVATE pith_shared)
set_target_properties(pith_python PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so C_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY "${package}" INSTALL_RPATH "$ORIGIN/lib")
add_dependencies(pith_python pith_kernels)

if(SKBUILD)
    set_target_properties(pith_command PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
    install(TARGETS pith_python DESTINATION . COMPONENT python)
    install(TARGETS pith_kernels pith_command DESTINATION bin COMPONENT python)
    install(TARGETS pith_shared LIBRARY DESTINATION lib COMPONENT python NAMELINK_SKIP)
    install(DIRECTORY "${PROJECT_SOURCE_DIR}/include" DESTINATION . COMPONENT python PATTERN mpi*.h EXCLUDE)
    install(DIRECTORY "${PROJECT_SOURCE_DIR}/tools/report" DESTINATION share/pith COMPONENT python
        PATTERN .* EXCLUDE PATTERN __pycache__ EXCLUDE)
    return()
endif()

# The same layout from links, for PYTHONPATH=<build>/python.
file(MAKE_DIRECTORY "${package}/bin" "${package}/lib")
file(GLOB modules CONFIGURE_DEPENDS pith/*.py)
foreach(file IN LISTS modules ITEMS "${PROJECT_SOURCE_DIR}/include")
    get_filename_component(name "${file}" NAME)
    file(CREATE_LINK "${file}" "${package}/${name}" SYMBOLIC)
endforeach()
foreach(link bin/pith bin/pith-kernels lib/libpith.so.${PITH_ABI})
    get_filename_component(name ${link} NAME)
    file(CREATE_LINK "../../../${name}" "${package}/${link}" SYMBOLIC)
endforeach()
