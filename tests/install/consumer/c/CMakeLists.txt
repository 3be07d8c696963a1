# A project that does not enable C++.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C)

find_package(weft 0.1 REQUIRED)
add_executable(consumer consumer.c)
target_link_libraries(consumer PRIVATE weft::weft)
