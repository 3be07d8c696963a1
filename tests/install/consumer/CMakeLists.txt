cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(WEFT_CHECKOUT)
  add_subdirectory(${WEFT_CHECKOUT} weft EXCLUDE_FROM_ALL)
else()
  find_package(weft 0.1 REQUIRED)
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE weft::weft)
