find_path(XXHASH_INCLUDE_DIR xxhash.h)
if(NOT XXHASH_INCLUDE_DIR)
    message(FATAL_ERROR "oriel needs xxhash.h: install libxxhash-dev or xxhash-devel")
endif()

# The core, with its internal headers and symbols: what the upper layers and the tests link.
add_library(oriel_core STATIC
    base/arena.c
    base/error.c
    base/memory.c
    base/value.c
    base/vector.c
)
target_include_directories(oriel_core PUBLIC "${PROJECT_SOURCE_DIR}/include" .)
target_include_directories(oriel_core SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_link_libraries(oriel_core PUBLIC m)
oriel_warnings(oriel_core)

if(ORIEL_COMMAND)
    foreach(folder io sql)
        if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
            add_subdirectory(${folder})
        endif()
    endforeach()
endif()
