enable_language(CXX)
add_executable(cpp-consumer consumer.cpp)
target_link_libraries(cpp-consumer PRIVATE weft::weft)
