if(NOT ORIEL_COMMAND)
    return()
endif()

add_executable(oriel_command
    cores.c
    early_trigger.c
    file_identity.c
    inputs.c
    job_description.c
    main.c
    memory_limit.c
    metrics.c
    missing_columns.c
    mixed_extremes.c
    options.c
    outputs.c
    run.c
    signals.c
    sql_command.c
    values.c
    window_columns.c
    window_command.c
    window_options.c
    window_policies.c
    window_settings.c
)
if(ORIEL_KAFKA)
    file(GLOB kafka_sources CONFIGURE_DEPENDS kafka_*.c)
    target_sources(oriel_command PRIVATE ${kafka_sources})
else()
    target_sources(oriel_command PRIVATE without_kafka.c)
endif()
set_target_properties(oriel_command PROPERTIES OUTPUT_NAME oriel
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(oriel_command PRIVATE oriel_sql)
oriel_warnings(oriel_command)
install(TARGETS oriel_command)
