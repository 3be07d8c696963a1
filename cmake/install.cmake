# The library's installation. It names no absolute path, so it can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS weft EXPORT weft)
install(DIRECTORY include/weft TYPE INCLUDE)

# The library's dependencies are all private, so the exported target is the whole package file.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
install(EXPORT weft NAMESPACE weft:: FILE weftConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(weftConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/weftConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH libdir_to_includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/weft.pc.in weft.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/weft.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# For add_subdirectory and FetchContent: linking weft::weft also builds the plug-ins that it will load.
add_library(weft-with-plugins INTERFACE)
target_link_libraries(weft-with-plugins INTERFACE weft)
add_dependencies(weft-with-plugins weft-plugins)
add_library(weft::weft ALIAS weft-with-plugins)

# `cpack` in the build folder writes weft-VERSION-SYSTEM-PROCESSOR.tar.gz, which unpacks anywhere.
if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES /\\.git/ /\\.cache/ ^${PROJECT_SOURCE_DIR}/build/ ^${PROJECT_BINARY_DIR}/)
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
