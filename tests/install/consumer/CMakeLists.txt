cmake_minimum_required(VERSION 3.25)
# A C project need not enable C++.
project(consumer LANGUAGES C)

if(WEFT_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(weft GIT_REPOSITORY ${WEFT_REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(weft)
else()
  find_package(weft 0.1 REQUIRED)
endif()

add_executable(c-consumer consumer.c)
target_link_libraries(c-consumer PRIVATE weft::weft)
add_subdirectory(cpp)
