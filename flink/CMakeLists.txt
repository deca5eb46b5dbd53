# The native half of the operator for Flink. pom.xml builds it into the jar.
# FindJNI knows only a list of folders, which lacks Debian 12's.
find_program(JAVAC javac HINTS ENV JAVA_HOME PATH_SUFFIXES bin)
if(NOT JAVAC)
    message(FATAL_ERROR "ORIEL_JNI needs a JDK, such as openjdk-17-jdk-headless")
endif()
file(REAL_PATH "${JAVAC}" javac)
cmake_path(GET javac PARENT_PATH jdk_programs)
string(TOLOWER "${CMAKE_SYSTEM_NAME}" system)
set(jni_headers "${jdk_programs}/../include" "${jdk_programs}/../include/${system}")
set(ORIEL_JNI_FOLDER "${CMAKE_CURRENT_BINARY_DIR}" CACHE PATH "Where the JNI library goes")

add_library(oriel_jni SHARED src/main/c/binding.c src/main/c/columns.c)
target_include_directories(oriel_jni PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_include_directories(oriel_jni SYSTEM PRIVATE ${jni_headers})
target_link_libraries(oriel_jni PRIVATE $<LINK_ONLY:oriel_core>)
# Each class loader has a copy, perhaps of another version, and none may bind to another's core.
target_link_options(oriel_jni PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(oriel_jni PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${ORIEL_JNI_FOLDER}")
oriel_warnings(oriel_jni)
