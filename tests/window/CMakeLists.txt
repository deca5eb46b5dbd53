oriel_test(window_strategies SOURCES strategies_test.c feeding.c random_job.c LIBRARIES oriel_core)
oriel_test(window_grid_model SOURCES grid_model_test.c feeding.c random_job.c LIBRARIES oriel_core)
oriel_test(window_max_session
    SOURCES max_session_test.c feeding.c random_job.c LIBRARIES oriel_core)
oriel_test(window_aggregates SOURCES aggregates_test.c LIBRARIES oriel_core)
oriel_test(window_output SOURCES output_test.c LIBRARIES oriel_core)
oriel_test(window_memory SOURCES memory_test.c LIBRARIES oriel_core)
oriel_test(window_limits SOURCES limits_test.c random_job.c LIBRARIES oriel_core)
oriel_test(window_damage SOURCES damage_test.c random_job.c LIBRARIES oriel_core)
oriel_test(window_function_model
    SOURCES function_model_test.c function_model.c function_script.c operator_team.c
            scripted_function.c
    LIBRARIES oriel_core)
oriel_test(window_function SOURCES function_test.c random_job.c LIBRARIES oriel_core)
