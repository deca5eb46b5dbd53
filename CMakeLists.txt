cmake_minimum_required(VERSION 3.22)
project(oriel VERSION 0.1.0 DESCRIPTION "Flink's window model as a C library" LANGUAGES C)

option(ORIEL_COMMAND "Build the readers, writers, expressions and the oriel command" ON)
option(ORIEL_TOOLS "Build the examples, the scenario runner and the benchmarks" ON)
option(ORIEL_TESTS "Build the tests" OFF)
option(ORIEL_WERROR "Treat warnings in the source as errors" OFF)
set(ORIEL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(ORIEL_PYTHON python3 CACHE STRING "Python for the tests, with scripts/requirements.txt")

include(cmake/settings.cmake)

add_subdirectory(src)
foreach(folder cli examples bench tests)
    if(EXISTS "${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt")
        add_subdirectory(${folder})
    endif()
endforeach()
