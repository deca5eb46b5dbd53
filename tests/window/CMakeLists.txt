oriel_test(window_strategies SOURCES strategies_test.c random_job.c LIBRARIES oriel_core)
oriel_test(window_aggregates SOURCES aggregates_test.c LIBRARIES oriel_core)
oriel_test(window_memory SOURCES memory_test.c LIBRARIES oriel_core)
oriel_test(window_limits SOURCES limits_test.c random_job.c LIBRARIES oriel_core)
