# Compiler settings, and the functions that the folders' own lists use.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND PROJECT_IS_TOP_LEVEL)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
if(ORIEL_COMMAND)
    enable_language(CXX)
endif()
if(ORIEL_TESTS)
    enable_testing()
endif()

add_compile_definitions(_DEFAULT_SOURCE _XOPEN_SOURCE=700)
# A fused multiply-add would round differently from one processor to the next.
add_compile_options(-ffp-contract=off)
if(ORIEL_SANITIZE)
    add_compile_options(-fsanitize=${ORIEL_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${ORIEL_SANITIZE})
endif()

# For every target but the tests.
function(oriel_warnings target)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow
                           $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>
                           $<$<BOOL:${ORIEL_WERROR}>:-Werror>)
endfunction()

# Installs a library as libFILE, which CMake's users know as oriel::NAME. A shared one exports what
# abi/libFILE.map lists.
function(oriel_publish target name file)
    add_library(oriel::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} OUTPUT_NAME ${file})
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
    get_target_property(type ${target} TYPE)
    if(type STREQUAL SHARED_LIBRARY)
        set(exports "${PROJECT_SOURCE_DIR}/abi/lib${file}.map")
        target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}")
        set_target_properties(${target} PROPERTIES LINK_DEPENDS "${exports}"
                              VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
    endif()
    install(TARGETS ${target} EXPORT oriel-targets
            INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
endfunction()

# A cmocka program that CTest runs: oriel_test(NAME SOURCES a.c LIBRARIES oriel_core).
function(oriel_test name)
    cmake_parse_arguments(TEST "" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(test_${name} ${TEST_SOURCES})
    target_include_directories(test_${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
    target_link_libraries(test_${name} PRIVATE ${TEST_LIBRARIES} ${CMOCKA_LIBRARY})
    add_test(NAME ${name} COMMAND test_${name})
endfunction()
