cmake_minimum_required(VERSION 3.22)
project(App LANGUAGES C)

find_package(Pith 2 REQUIRED)

add_executable(app main.c)
target_link_libraries(app PRIVATE Pith::pith)
pith_add_kernels(app kernels.h)
