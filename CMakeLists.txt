cmake_minimum_required(VERSION 3.20)
project(tiewise VERSION 0.3.0 LANGUAGES C DESCRIPTION "Statistical models of networks")

option(TIEWISE_TESTS "Build the unit tests" OFF)
option(TIEWISE_PLAIN "Use no processor-specific code" OFF)
option(TIEWISE_WERROR "Treat compiler warnings as errors" "$ENV{TIEWISE_WERROR}")
set(TIEWISE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")
set(TIEWISE_CBLAS gslcblas CACHE STRING "The CBLAS library that GSL uses")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/layout.cmake)
include(cmake/dependencies.cmake)

# No fused multiply-add: a seed must give the same result on every processor.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra -Wshadow -Wstrict-prototypes -Wvla
                    $<$<BOOL:${TIEWISE_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE TW_VERSION="${PROJECT_VERSION}"
                        TW_DATA_FROM_LIBRARY="${data_from_library}")
# The loader picks vector code before a sanitizer has started, which crashes it.
if(TIEWISE_PLAIN OR TIEWISE_SANITIZE)
  add_compile_definitions(TW_PLAIN)
endif()
if(TIEWISE_SANITIZE)
  add_compile_options(-fsanitize=${TIEWISE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${TIEWISE_SANITIZE})
endif()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
add_library(tiewise_core OBJECT ${core_sources})
target_include_directories(tiewise_core PUBLIC include src)
target_link_libraries(tiewise_core PUBLIC tiewise_dependencies)

add_library(tiewise SHARED)
target_link_libraries(tiewise PRIVATE tiewise_core)
target_include_directories(tiewise PUBLIC include)
target_link_options(tiewise PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map
                                    LINKER:--as-needed)
set_target_properties(tiewise PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${TIEWISE_LIBRARY_BUILD_DIR})
# A wheel holds no links, so each versioned name would be a copy.
if(NOT SKBUILD)
  set_target_properties(tiewise PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(tiewise_cli ${cli_sources})
target_link_libraries(tiewise_cli PRIVATE tiewise m)
set_target_properties(tiewise_cli PROPERTIES OUTPUT_NAME tiewise INSTALL_RPATH "$ORIGIN/${library_from_program}")

# Modules are loaded on first use, so that their libraries cost other commands nothing.
file(GLOB module_lists CONFIGURE_DEPENDS modules/*/CMakeLists.txt)
foreach(module_list IN LISTS module_lists)
  cmake_path(GET module_list PARENT_PATH module)
  add_subdirectory(${module})
endforeach()

configure_file(cmake/tiewise.pc.in tiewise.pc @ONLY)
install(TARGETS tiewise tiewise_cli)
install(DIRECTORY include/tiewise TYPE INCLUDE)
install(DIRECTORY data/ DESTINATION ${CMAKE_INSTALL_DATADIR}/tiewise/data)
install(FILES ${PROJECT_BINARY_DIR}/tiewise.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES LICENSE TYPE DOC)

# The packages' sources have neither tests nor benchmarks.
if(NOT EXISTS ${PROJECT_SOURCE_DIR}/bench)
  return()
endif()

# scripts/fuzz builds this. Like the unit tests, it finds modules only from the library's folder.
if(CMAKE_C_COMPILER_ID STREQUAL Clang)
  add_executable(fuzzer EXCLUDE_FROM_ALL tests/fuzz/fuzzer.c tests/unit/fuzz_targets.c)
  target_link_libraries(fuzzer PRIVATE tiewise_core -fsanitize=fuzzer)
  add_dependencies(fuzzer tiewise_xml)
  set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${TIEWISE_LIBRARY_BUILD_DIR})
endif()

# bench/terms.py builds this.
add_executable(step_cost EXCLUDE_FROM_ALL bench/step_cost.c)
target_link_libraries(step_cost PRIVATE tiewise_core)

if(TIEWISE_TESTS)
  file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/unit/*.c)
  add_executable(unit_tests ${test_sources})
  target_include_directories(unit_tests PRIVATE tests/unit)
  target_compile_definitions(unit_tests PRIVATE TW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(unit_tests PRIVATE tiewise_core criterion)
  target_link_options(unit_tests PRIVATE LINKER:--wrap=calloc,--wrap=realloc)  # for test_memory.c
  # It holds the library's code, so it finds data and modules only from the library's folder.
  set_target_properties(unit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${TIEWISE_LIBRARY_BUILD_DIR})
  file(CREATE_LINK ${TIEWISE_LIBRARY_BUILD_DIR}/unit_tests ${PROJECT_BINARY_DIR}/unit_tests SYMBOLIC)

  add_executable(concurrent_calls tests/threads/concurrent_calls.c)
  target_link_libraries(concurrent_calls PRIVATE tiewise Threads::Threads)
  add_executable(example_fit examples/fit.c)
  target_link_libraries(example_fit PRIVATE tiewise)
  set_target_properties(step_cost PROPERTIES EXCLUDE_FROM_ALL FALSE)
endif()
