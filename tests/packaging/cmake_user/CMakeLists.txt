cmake_minimum_required(VERSION 3.16)
project(user CXX)

find_package(miniobjc 0.1 REQUIRED)
foreach(library miniobjc static)
  add_executable(with_${library} ../user.cpp)
  target_link_libraries(with_${library} PRIVATE miniobjc::${library})
endforeach()
