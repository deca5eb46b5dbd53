oriel_test(strategies SOURCES test_strategies.c random_job.c LIBRARIES oriel_core)
oriel_test(aggregates SOURCES test_aggregates.c LIBRARIES oriel_core)
oriel_test(memory SOURCES test_memory.c LIBRARIES oriel_core)
oriel_test(timer_wheel SOURCES test_timer_wheel.c LIBRARIES oriel_core)
