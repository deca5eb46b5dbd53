find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

add_library(io_test_support STATIC support.c plain_csv.c plain_json.c)
target_include_directories(io_test_support PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(io_test_support PUBLIC oriel_io Threads::Threads)

foreach(name convert csv fillers flink_csv flink_json json number output_file show time time_zone
             typed_column writer)
    oriel_test(io_${name} SOURCES ${name}_test.c LIBRARIES io_test_support)
endforeach()

set(libraries io_test_support ZLIB::ZLIB ${ZSTD_LIBRARY})
oriel_test(io_bytes SOURCES bytes_test.c LIBRARIES ${libraries})
oriel_test(io_resume SOURCES resume_test.c taker.c LIBRARIES ${libraries})
oriel_test(io_follow SOURCES follow_test.c taker.c LIBRARIES ${libraries})
target_link_options(test_io_follow PRIVATE LINKER:--wrap=pread)
# The linker takes this decoder in place of the library's, which may be ISA-L's.
oriel_test(io_bytes_zlib SOURCES bytes_test.c ../../src/io/bytes/gzip_zlib.c LIBRARIES ${libraries})
