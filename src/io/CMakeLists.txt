find_package(ZLIB QUIET)
find_package(Iconv QUIET)
find_package(simdjson QUIET)
find_package(absl QUIET)
find_path(ZSTD_INCLUDE_DIR zstd.h)
find_library(ZSTD_LIBRARY zstd)
find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h)
find_library(ISAL_LIBRARY isal)

function(oriel_io_needs found package)
    if(NOT ${found})
        message(FATAL_ERROR "the oriel command needs ${package}: install it, "
                            "or build the core alone with -DORIEL_COMMAND=OFF")
    endif()
endfunction()
oriel_io_needs(ZLIB_FOUND zlib1g-dev)
oriel_io_needs(Iconv_FOUND iconv)
oriel_io_needs(simdjson_FOUND libsimdjson-dev)
oriel_io_needs(absl_FOUND libabsl-dev)
oriel_io_needs(ZSTD_INCLUDE_DIR libzstd-dev)
oriel_io_needs(ZSTD_LIBRARY libzstd-dev)

add_library(oriel_io STATIC
    bytes/digest.c
    bytes/digest_avx2.c
    bytes/encoding.c
    bytes/file_watch.c
    bytes/input_file.c
    bytes/json_to_lines.c
    bytes/line_ends.c
    bytes/log_files.c
    bytes/rotations.c
    bytes/text_file.c
    bytes/text_input.c
    bytes/trail.c
    bytes/zstd.c
    column_names.c
    data_type.c
    java_map.c
    kept_output.c
    number.c
    numbers/charconv_shim.cpp
    numbers/decimal.c
    numbers/digit_column.c
    numbers/written_number.c
    output_file.c
    read/conventions.c
    read/convert.c
    read/csv.c
    read/csv_fields.c
    read/cutter.c
    read/evidence.c
    read/fillers.c
    read/flink/advice.c
    read/flink/csv_rows.c
    read/flink/csv_syntax.c
    read/flink/json_items.c
    read/flink/json_rows.c
    read/flink/scalars.c
    read/flink/temporals.c
    read/flink/typed_column.c
    read/flink/values.c
    read/header_likeness.c
    read/header_search.c
    read/json.c
    read/json_layouts.c
    read/json_match.c
    read/json_tokens.c
    read/json_walker.cpp
    read/parser.c
    read/reader_headers.c
    read/reader_resuming.c
    read/reversal.c
    read/scan.c
    read/totals.c
    reader.c
    scaled.c
    show.c
    time/time_parts.c
    time/time_pattern.c
    time/time_print.c
    time/written_time.c
    time/zone_rules.cpp
    time_format.c
    time_zone.c
    write/lines.c
    write/safe_text.c
    write/spell_csv.c
    write/spell_java.c
    write/spell_json.c
    write/spell_scalar.c
    write/table.c
    writer.c
)
target_include_directories(oriel_io SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR} ${ZSTD_INCLUDE_DIR})
target_link_libraries(oriel_io PUBLIC oriel_core
                      PRIVATE Iconv::Iconv simdjson::simdjson absl::time ${ZSTD_LIBRARY})
oriel_warnings(oriel_io)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
    set_source_files_properties(bytes/digest_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
endif()

if(ISAL_INCLUDE_DIR AND ISAL_LIBRARY)
    target_sources(oriel_io PRIVATE bytes/gzip_isal.c)
    target_include_directories(oriel_io SYSTEM PRIVATE ${ISAL_INCLUDE_DIR})
    target_link_libraries(oriel_io PRIVATE ${ISAL_LIBRARY})
else()
    target_sources(oriel_io PRIVATE bytes/gzip_zlib.c)
    target_link_libraries(oriel_io PRIVATE ZLIB::ZLIB)
endif()

if(ORIEL_METRICS)
    find_path(MICROHTTPD_INCLUDE_DIR microhttpd.h)
    find_library(MICROHTTPD_LIBRARY microhttpd)
    if(NOT MICROHTTPD_INCLUDE_DIR OR NOT MICROHTTPD_LIBRARY)
        message(FATAL_ERROR "--metrics needs libmicrohttpd-dev: install it, "
                            "or build without metrics with -DORIEL_METRICS=OFF")
    endif()
    target_sources(oriel_io PRIVATE metrics/exposition.c metrics/server.c)
    target_include_directories(oriel_io SYSTEM PRIVATE ${MICROHTTPD_INCLUDE_DIR})
    target_link_libraries(oriel_io PRIVATE ${MICROHTTPD_LIBRARY})
else()
    target_sources(oriel_io PRIVATE metrics/no_server.c)
endif()

target_compile_definitions(oriel_io PUBLIC ORIEL_KAFKA=$<BOOL:${ORIEL_KAFKA}>)
if(ORIEL_KAFKA)
    find_path(RDKAFKA_INCLUDE_DIR librdkafka/rdkafka.h)
    find_library(RDKAFKA_LIBRARY rdkafka)
    if(NOT RDKAFKA_INCLUDE_DIR OR NOT RDKAFKA_LIBRARY)
        message(FATAL_ERROR "Kafka needs librdkafka-dev: install it, "
                            "or build without Kafka with -DORIEL_KAFKA=OFF")
    endif()
    file(GLOB_RECURSE kafka_sources CONFIGURE_DEPENDS kafka/*.c)
    target_sources(oriel_io PRIVATE ${kafka_sources})
    target_include_directories(oriel_io SYSTEM PUBLIC ${RDKAFKA_INCLUDE_DIR})
    target_link_libraries(oriel_io PUBLIC ${RDKAFKA_LIBRARY})
endif()
