# Gives oriel::oriel and oriel::static and, unless only the core was built, oriel::sql.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/oriel-targets.cmake")
