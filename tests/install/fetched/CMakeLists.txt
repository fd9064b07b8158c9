cmake_minimum_required(VERSION 3.22)
project(App LANGUAGES C)

include(FetchContent)
FetchContent_Declare(Pith GIT_REPOSITORY "${PITH_URL}" GIT_TAG "${PITH_COMMIT}")
FetchContent_MakeAvailable(Pith)

add_executable(app main.c)
target_link_libraries(app PRIVATE Pith::pith)
pith_add_kernels(app kernels.h)
