# Linked statically and hidden: FFTW's planner is not thread-safe, and its settings are global, so it cannot
# be shared with a host such as Octave.
option(WEFT_FFTW "Build Fourier transforms for the host, if FFTW is found; that plug-in is under the GPL" ON)
find_path(WEFT_FFTW_INCLUDE_DIR fftw3.h)
find_package(TBB QUIET)
set(libraries)
foreach(name fftw3_threads fftw3 fftw3f_threads fftw3f)
  find_library(WEFT_${name}_LIBRARY lib${name}.a)
  list(APPEND libraries ${WEFT_${name}_LIBRARY})
endforeach()
if(NOT WEFT_FFTW OR NOT WEFT_FFTW_INCLUDE_DIR OR NOT TBB_FOUND OR libraries MATCHES NOTFOUND)
  message(STATUS "Skipping Fourier transforms for the host: they need WEFT_FFTW=ON, oneTBB, and FFTW's static "
    "libraries")
  return()
endif()

weft_add_plugin(fftw direct.cpp fftw.cpp tiled.cpp)
target_include_directories(weft-fftw SYSTEM PRIVATE ${WEFT_FFTW_INCLUDE_DIR})
target_link_libraries(weft-fftw PRIVATE ${libraries} weft-threads)
