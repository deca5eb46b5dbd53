find_path(GMP_INCLUDE_DIR gmp.h)
find_library(GMP_LIBRARY gmp)
find_path(PCRE2_INCLUDE_DIR pcre2.h)
find_library(PCRE2_LIBRARY pcre2-8)
find_path(MD_INCLUDE_DIR sha2.h)
find_library(MD_LIBRARY md)
find_package(simdjson QUIET)
oriel_io_needs(GMP_INCLUDE_DIR libgmp-dev)
oriel_io_needs(GMP_LIBRARY libgmp-dev)
oriel_io_needs(PCRE2_INCLUDE_DIR libpcre2-dev)
oriel_io_needs(PCRE2_LIBRARY libpcre2-dev)
oriel_io_needs(MD_INCLUDE_DIR libmd-dev)
oriel_io_needs(MD_LIBRARY libmd-dev)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
list(FILTER sources EXCLUDE REGEX "/api\\.c$")
if(NOT ORIEL_KAFKA)
    list(FILTER sources EXCLUDE REGEX "/kafka[^/]*\\.c$")
endif()
add_library(oriel_sql STATIC ${sources})
target_include_directories(oriel_sql SYSTEM PRIVATE
                           ${GMP_INCLUDE_DIR} ${PCRE2_INCLUDE_DIR} ${MD_INCLUDE_DIR})
target_link_libraries(oriel_sql PUBLIC oriel_io
                      PRIVATE ${GMP_LIBRARY} ${PCRE2_LIBRARY} ${MD_LIBRARY} simdjson::simdjson)
oriel_warnings(oriel_sql)

# SQL as users get it. It needs the core's inner functions, so it has a copy, which it hides.
add_library(oriel_sql_shared SHARED api.c)
target_link_libraries(oriel_sql_shared PRIVATE oriel_sql PUBLIC oriel_shared)
oriel_warnings(oriel_sql_shared)
oriel_publish(oriel_sql_shared sql oriel-sql)
set_target_properties(oriel_sql_shared PROPERTIES INSTALL_RPATH "$ORIGIN")
install(FILES "${PROJECT_SOURCE_DIR}/include/oriel/sql.h" "${PROJECT_SOURCE_DIR}/include/oriel/zones.h"
        DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/oriel")
