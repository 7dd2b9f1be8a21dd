cmake_minimum_required(VERSION 3.18)
project(host CXX)

include(FetchContent)
FetchContent_Declare(miniobjc
  GIT_REPOSITORY "${MINIOBJC_URL}"
  GIT_TAG main
  SOURCE_SUBDIR tools/cmake)
FetchContent_MakeAvailable(miniobjc)

add_executable(host user.cpp)
target_link_libraries(host PRIVATE miniobjc::miniobjc)
target_precompile_headers(host PRIVATE <miniobjc/miniobjc.hpp>)
set_target_properties(host PROPERTIES NO_SYSTEM_FROM_IMPORTED ON)  # Or any warning would be hidden.
target_compile_options(host PRIVATE -Wall -Wextra -Wsign-conversion -Werror)

add_executable(core_host core_user.cpp)
target_link_libraries(core_host PRIVATE miniobjc::core)
