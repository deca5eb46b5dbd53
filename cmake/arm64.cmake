# Builds for 64-bit Arm with Debian's cross compiler, and runs tests in qemu. See scripts/test arm.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}/../build/arm-root" ABSOLUTE)
set(CMAKE_FIND_ROOT_PATH "${root}")
foreach(kind LIBRARY INCLUDE PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES "${root}/usr/include")
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES "${root}/usr/include")
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu
    -E "LD_LIBRARY_PATH=${root}/usr/lib/aarch64-linux-gnu")
