cmake_policy(VERSION 3.22) # whatever the including project asks for

# The -std= flag that CMake gives <target>, as generator expressions.
function(_pith_standard_flag result target)
    set(standard "$<TARGET_PROPERTY:${target},C_STANDARD>")
    set(extensions "$<TARGET_PROPERTY:${target},C_EXTENSIONS>")
    set(is_strict "$<AND:$<NOT:$<STREQUAL:${extensions},>>,$<NOT:$<BOOL:${extensions}>>>")
    set(features "$<TARGET_PROPERTY:${target},COMPILE_FEATURES>")
    set(flag "$<${is_strict}:${CMAKE_C${CMAKE_C_STANDARD_DEFAULT}_STANDARD_COMPILE_OPTION}>")
    foreach(year IN ITEMS 90 99 11 17 23)
        set(is_wanted "$<STREQUAL:${standard},${year}>")
        if(year MATCHES "17|23") # a feature is only a least standard, which may be below the compiler's default
            set(has_to_rise "$<OR:$<BOOL:${standard}>,$<VERSION_GREATER:${year},${CMAKE_C_STANDARD_DEFAULT}>>")
            set(is_wanted "$<OR:${is_wanted},$<AND:${has_to_rise},$<IN_LIST:c_std_${year},${features}>>>")
        endif()
        set(own "$<IF:${is_strict},${CMAKE_C${year}_STANDARD_COMPILE_OPTION},${CMAKE_C${year}_EXTENSION_COMPILE_OPTION}>")
        set(flag "$<IF:${is_wanted},${own},${flag}>")
    endforeach()
    set(${result} "${flag}" PARENT_SCOPE)
endfunction()

# Makes Pith::fortran from the sources in <folder>, if the project has that language.
function(_pith_add_fortran folder)
    if(TARGET Pith::fortran OR NOT CMAKE_Fortran_COMPILER_LOADED OR NOT CMAKE_C_COMPILER_LOADED)
        return()
    endif()
    find_path(PITH_FORTRAN_HEADERS ISO_Fortran_binding.h NO_CMAKE_FIND_ROOT_PATH
        HINTS ${CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES} ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES} PATH_SUFFIXES include)
    add_library(pith_fortran STATIC EXCLUDE_FROM_ALL "${folder}/pith.f90" "${folder}/pith_c.f90" "${folder}/arrays.c")
    add_library(Pith::fortran ALIAS pith_fortran)
    set(modules "${CMAKE_CURRENT_BINARY_DIR}/pith_modules")
    file(MAKE_DIRECTORY "${modules}")
    set_target_properties(pith_fortran PROPERTIES Fortran_MODULE_DIRECTORY "${modules}" POSITION_INDEPENDENT_CODE ON)
    target_include_directories(pith_fortran INTERFACE "${modules}")
    target_compile_options(pith_fortran PRIVATE "$<$<COMPILE_LANGUAGE:C>:-idirafter${PITH_FORTRAN_HEADERS}>")
    target_link_libraries(pith_fortran PUBLIC Pith::pith)
endfunction()

# pith_add_kernels(<target> <file>...)
#
# Defines the launchers of each kernel file in <target>. The target's include directories, definitions,
# options and standard apply to the kernels on every device. Each file's folder joins the target's include path.
# A target that has Fortran sources also gets a module for each file, of the file's name, and links Pith::fortran.
function(pith_add_kernels target)
    if(NOT CMAKE_C_COMPILER_LOADED)
        message(FATAL_ERROR "Kernels are C, so pith_add_kernels needs that language: add C to project().")
    endif()
    set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
    set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
    set(warnings "^-(W[^p]|Wp[a-z]|pedantic)") # given where the user's own sources include the file
    _pith_standard_flag(standard ${target})
    set(visibility "$<TARGET_PROPERTY:${target},C_VISIBILITY_PRESET>")
    separate_arguments(flags NATIVE_COMMAND "${CMAKE_C_FLAGS}")
    foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
        string(TOUPPER "${configuration}" upper)
        separate_arguments(more NATIVE_COMMAND "${CMAKE_C_FLAGS_${upper}}")
        list(TRANSFORM more REPLACE "(.+)" "$<$<CONFIG:${configuration}>:\\1>")
        list(APPEND flags ${more})
    endforeach()
    list(APPEND flags
        "${standard}" "SHELL:$<TARGET_PROPERTY:${target},COMPILE_FLAGS>"
        "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>,EXCLUDE,${warnings}>"
        "$<$<BOOL:${visibility}>:-fvisibility=${visibility}>"
        "$<$<BOOL:${includes}>:-I$<JOIN:${includes},$<SEMICOLON>-I>>"
        "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},$<SEMICOLON>-D>>")

    # CMake adds the emulator by itself only where a command's first word is a target that it builds.
    set(build_step "$<TARGET_FILE:Pith::kernels>")
    if(CMAKE_CROSSCOMPILING)
        list(PREPEND build_step ${CMAKE_CROSSCOMPILING_EMULATOR})
    endif()

    set(generator Pith::kernels)
    if(TARGET pith_compiler) # in Pith's own tree
        set(generator "$<TARGET_OBJECTS:pith_compiler>")
        if(ARGN)
            add_dependencies(${target} pith_kernels)
        endif()
    endif()

    get_target_property(fortran ${target} SOURCES)
    list(FILTER fortran INCLUDE REGEX "[.][fF](or|90|95|03|08|18)?$")
    if(fortran AND NOT TARGET Pith::fortran)
        message(FATAL_ERROR "${target} has Fortran sources, so enable that language before Pith is found or added.")
    elseif(fortran)
        set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Pith::fortran)
    endif()

    foreach(file IN LISTS ARGN)
        get_filename_component(source "${file}" ABSOLUTE)
        get_filename_component(folder "${source}" DIRECTORY)
        file(RELATIVE_PATH name "${CMAKE_CURRENT_SOURCE_DIR}" "${source}")
        string(MAKE_C_IDENTIFIER "${name}" name)
        set(units "${CMAKE_CURRENT_BINARY_DIR}/pith_units/${target}")
        set(unit "${units}/${name}.c")
        file(MAKE_DIRECTORY "${units}")
        get_filename_component(stem "${source}" NAME_WE)
        set(module "")
        if(fortran)
            set(module "${units}/${stem}.f90")
        endif()

        # The flags go through a file, a line each. In a command, $<COMPILE_LANGUAGE:C> would be false, and the
        # Makefile generators would not notice a change.
        file(GENERATE OUTPUT "${unit}.$<CONFIG>.settings" CONTENT "$<JOIN:$<1:${flags}>,\n>"
             CONDITION "$<COMPILE_LANGUAGE:C>" TARGET ${target})
        add_custom_command(
            OUTPUT "${unit}" ${module}
            BYPRODUCTS "${unit}.flags"
            COMMAND xargs -d \\n -a "${unit}.$<CONFIG>.settings" ${build_step} "${source}"
                    -o "${unit}" --depfile "${unit}.d" "$<$<CONFIG:Debug>:--debug>"
                    "$<$<BOOL:${module}>:--interface=${module}>" -- "${CMAKE_C_COMPILER}"
            DEPENDS "${source}" "${unit}.$<CONFIG>.settings" ${generator}
            DEPFILE "${unit}.d"
            COMMENT "Translating kernels ${file}"
            COMMAND_EXPAND_LISTS VERBATIM)
        target_sources(${target} PRIVATE "${unit}" ${module})
        target_include_directories(${target} PRIVATE "${folder}")
        set_source_files_properties("${unit}" TARGET_DIRECTORY ${target} PROPERTIES
            COMPILE_OPTIONS "@${unit}.flags" SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
        set_property(GLOBAL APPEND PROPERTY PITH_KERNEL_FILES "${target}|${source}")
    endforeach()
endfunction()
