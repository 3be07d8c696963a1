cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(WEFT_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(weft GIT_REPOSITORY ${WEFT_REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(weft)
else()
  find_package(weft 0.1 REQUIRED)
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE weft::weft)
