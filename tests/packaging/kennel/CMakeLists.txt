cmake_minimum_required(VERSION 3.16)
project(kennel C OBJC)

find_package(PkgConfig REQUIRED)
pkg_check_modules(MINIOBJC REQUIRED IMPORTED_TARGET miniobjc-clang)
pkg_get_variable(MINIOBJC_OBJC_FLAGS miniobjc-clang objcflags)
add_compile_options("$<$<COMPILE_LANGUAGE:OBJC,OBJCXX>:${MINIOBJC_OBJC_FLAGS};-fobjc-arc>")

add_library(dogs SHARED Dog.m)
target_link_libraries(dogs PUBLIC PkgConfig::MINIOBJC)
add_executable(kennel main.m)
target_link_libraries(kennel PRIVATE dogs)
# On Linux, CMake gives what it links as Objective-C no search path for its libraries.
set_target_properties(dogs kennel PROPERTIES LINKER_LANGUAGE C)
