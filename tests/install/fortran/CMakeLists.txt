cmake_minimum_required(VERSION 3.22)
project(Plate LANGUAGES C Fortran)

find_package(Pith 2 REQUIRED)

add_executable(plate plate.f90)
pith_add_kernels(plate plate_kernels.h)
