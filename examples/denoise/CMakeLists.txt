find_package(CLI11 QUIET)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(PICTURES QUIET IMPORTED_TARGET GLOBAL vips-cpp>=8.13)
endif()
if(NOT CLI11_FOUND OR NOT PICTURES_FOUND)
  message(STATUS "Skipping the denoising demo: it needs pkg-config, CLI11 and libvips")
  return()
endif()

# All but the command line, so that the tests can use it too.
add_library(weft-denoise-core STATIC codecs.cpp denoise.cpp files.cpp headers.cpp scene.cpp)
weft_configure(weft-denoise-core)
target_include_directories(weft-denoise-core PUBLIC ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(weft-denoise-core PUBLIC weft::weft fmt::fmt PkgConfig::PICTURES)

add_executable(weft-denoise main.cpp)
weft_configure(weft-denoise)
# CLI11 takes twice as long to compile with optimisation, and nothing in this file needs it.
target_compile_options(weft-denoise PRIVATE -O0)
target_link_libraries(weft-denoise PRIVATE weft-denoise-core CLI11::CLI11)
