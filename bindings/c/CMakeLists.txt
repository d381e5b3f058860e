# Builds the libraries with Cargo, and installs them with the header and the files that find them.
cmake_minimum_required(VERSION 3.21)

get_filename_component(root "${CMAKE_CURRENT_SOURCE_DIR}/../.." ABSOLUTE)
file(STRINGS "${root}/Cargo.toml" version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(fulcrum2d VERSION "${version}" LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

find_program(FULCRUM2D_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
set(FULCRUM2D_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
set(built "${FULCRUM2D_TARGET_DIR}/release")

# Cargo names its files after the crate. `needs` is what Rust's standard library needs of the system.
set(static "${CMAKE_STATIC_LIBRARY_PREFIX}fulcrum2d${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(built_static "${built}/${CMAKE_STATIC_LIBRARY_PREFIX}fulcrum2d_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(WIN32)
    set(shared fulcrum2d_c.dll)
    set(built_shared "${built}/${shared}")
    set(needs ntdll userenv ws2_32)
else()
    set(shared "libfulcrum2d${CMAKE_SHARED_LIBRARY_SUFFIX}")
    set(built_shared "${built}/libfulcrum2d_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
    set(needs pthread m ${CMAKE_DL_LIBS})
    if(APPLE)
        set(flags "-Clink-arg=-Wl,-install_name,@rpath/${shared}")
    else()
        set(flags "-Clink-arg=-Wl,-soname,${shared}")
    endif()
endif()

add_custom_target(fulcrum2d-cargo ALL
    COMMAND "${FULCRUM2D_CARGO}" rustc --locked --release -p fulcrum2d-c --lib --target-dir "${FULCRUM2D_TARGET_DIR}" -- ${flags}
    WORKING_DIRECTORY "${root}"
    BYPRODUCTS "${built_static}" "${built_shared}"
    USES_TERMINAL VERBATIM)

# For a project that adds this folder, and installs nothing.
add_library(fulcrum2d::static STATIC IMPORTED GLOBAL)
set_target_properties(fulcrum2d::static PROPERTIES
    IMPORTED_LOCATION "${built_static}"
    INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/include"
    INTERFACE_LINK_LIBRARIES "${needs}")
add_dependencies(fulcrum2d::static fulcrum2d-cargo)

set(config "${CMAKE_INSTALL_LIBDIR}/cmake/fulcrum2d")
configure_package_config_file(cmake/fulcrum2d-config.cmake.in fulcrum2d-config.cmake
    INSTALL_DESTINATION "${config}" PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(fulcrum2d-config-version.cmake COMPATIBILITY AnyNewerVersion)

# The paths are from the file itself, so the installed tree can be moved.
file(RELATIVE_PATH to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN needs " -l" needs_flags)
configure_file(cmake/fulcrum2d.pc.in fulcrum2d.pc @ONLY)

install(FILES include/fulcrum2d.h TYPE INCLUDE)
install(FILES "${built_static}" TYPE LIB RENAME "${static}")
if(WIN32)
    install(PROGRAMS "${built_shared}" TYPE BIN)
    install(FILES "${built_shared}.lib" TYPE LIB)
else()
    install(PROGRAMS "${built_shared}" TYPE LIB RENAME "${shared}")
endif()
install(FILES "${PROJECT_BINARY_DIR}/fulcrum2d-config.cmake" "${PROJECT_BINARY_DIR}/fulcrum2d-config-version.cmake"
    DESTINATION "${config}")
install(FILES "${PROJECT_BINARY_DIR}/fulcrum2d.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
