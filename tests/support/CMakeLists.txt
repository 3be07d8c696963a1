add_library(weft-test-support STATIC environment.cpp main.cpp)
weft_use_internals(weft-test-support)
weft_precompile(weft-test-support <filesystem> <random> <gmock/gmock.h>)
target_include_directories(weft-test-support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(weft-test-support PUBLIC weft GTest::gmock GTest::gtest)

# Defines what program.h declares.
add_library(weft-test-programs STATIC program.cpp random_program.cpp random_values.cpp)
weft_use_internals(weft-test-programs)
target_link_libraries(weft-test-programs PUBLIC weft-test-support)
