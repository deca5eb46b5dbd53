find_path(XXHASH_INCLUDE_DIR xxhash.h)
if(NOT XXHASH_INCLUDE_DIR)
    message(FATAL_ERROR "oriel needs xxhash.h: install libxxhash-dev or xxhash-devel")
endif()

find_package(Threads REQUIRED)

add_library(oriel_objects OBJECT
    base/arena.c
    base/batch.c
    base/budget.c
    base/chunk.c
    base/dense_table.c
    base/disk.c
    base/error.c
    base/frame.c
    base/hash.c
    base/key.c
    base/key_batch.c
    base/key_sort.c
    base/key_table.c
    base/memory.c
    base/row.c
    base/sized.c
    base/span_tree.c
    base/timer_queue.c
    base/timer_wheel.c
    base/value.c
    base/vector.c
    base/version.c
    base/wire.c
    stream/api/checkpoints.c
    stream/api/connect.c
    stream/api/job.c
    stream/api/operators.c
    stream/api/sources.c
    stream/checkpoint/capture.c
    stream/checkpoint/folder.c
    stream/checkpoint/record.c
    stream/checkpoint/resuming.c
    stream/checkpoint/taking.c
    stream/combiner.c
    stream/counters.c
    stream/figures.c
    stream/gather.c
    stream/graph.c
    stream/input/advance.c
    stream/input/asking.c
    stream/input/course.c
    stream/input/express.c
    stream/input/feed.c
    stream/input/jump_guard.c
    stream/input/places.c
    stream/input/reading.c
    stream/input/take.c
    stream/join/held_rows.c
    stream/join/intervals.c
    stream/join/join.c
    stream/join/matching.c
    stream/join/records.c
    stream/join/results.c
    stream/join/turns.c
    stream/join/windows.c
    stream/keyed/capture_lanes.c
    stream/keyed/keyed.c
    stream/keyed/lane.c
    stream/keyed/merge.c
    stream/keyed/misses.c
    stream/keyed/route.c
    stream/keyed/timeline.c
    stream/listener.c
    stream/merging.c
    stream/onlookers.c
    stream/parcel.c
    stream/run.c
    stream/snapshot.c
    stream/stage.c
    stream/stages/expand.c
    stream/stages/rowwise.c
    stream/stages/sink.c
    stream/stages/stamps.c
    stream/stages/timestamps.c
    stream/stages/transforms.c
    stream/stages/union.c
    stream/stop.c
    stream/threads/conveyor.c
    stream/threads/crew.c
    stream/threads/read_ahead.c
    stream/threads/spawn.c
    stream/timing.c
    stream/weave.c
    window/accumulators.c
    window/aggregates/combine.c
    window/aggregates/custom.c
    window/aggregates/distinct.c
    window/aggregates/hyperloglog.c
    window/aggregates/percentile.c
    window/aggregates/picks.c
    window/aggregates/spread.c
    window/aggregates/sums.c
    window/context.c
    window/definition.c
    window/description.c
    window/fast/counts.c
    window/fast/history.c
    window/fast/series.c
    window/fast/sessions.c
    window/fast/slices.c
    window/fill.c
    window/function/context.c
    window/function/entries.c
    window/function/function.c
    window/function/records.c
    window/function/state.c
    window/function/stored_row.c
    window/general/assigners.c
    window/general/contents.c
    window/general/context.c
    window/general/firing.c
    window/general/general.c
    window/general/merging.c
    window/general/panes.c
    window/general/records.c
    window/general/trigger.c
    window/grid.c
    window/local_time.c
    window/month_grid.c
    window/operator.c
    window/output.c
    window/row_check.c
    window/session_rule.c
    window/snapshot/capture.c
    window/snapshot/ordered.c
    window/snapshot/restore.c
    window/snapshot/saver.c
    window/snapshot/section.c
    window/spec/builder.c
    window/spec/functions.c
    window/spec/policies.c
    window/spec/process_function.c
    window/spec/windows.c
    window/strategy.c
    window/user_state.c
    window/window.c
)
target_include_directories(oriel_objects PRIVATE "${PROJECT_SOURCE_DIR}/include" .)
target_include_directories(oriel_objects SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
# Calls between the library's own public functions need not go through the dynamic linker.
target_compile_options(oriel_objects PRIVATE -fno-semantic-interposition)
oriel_warnings(oriel_objects)

# The core with its internal headers and symbols, for the upper layers and the tests.
add_library(oriel_core STATIC $<TARGET_OBJECTS:oriel_objects>)
target_include_directories(oriel_core PUBLIC "${PROJECT_SOURCE_DIR}/include" .)
target_link_libraries(oriel_core PUBLIC m Threads::Threads)

# The core as users get it.
add_library(oriel_shared SHARED $<TARGET_OBJECTS:oriel_objects>)
add_library(oriel_static STATIC $<TARGET_OBJECTS:oriel_objects>)
target_link_libraries(oriel_shared PRIVATE m Threads::Threads)
target_link_libraries(oriel_static PRIVATE m Threads::Threads)
oriel_publish(oriel_shared oriel oriel)
oriel_publish(oriel_static static oriel)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/oriel" TYPE INCLUDE
        REGEX "/(sql|zones)[.]h$" EXCLUDE)

if(ORIEL_COMMAND)
    add_subdirectory(io)
    add_subdirectory(sql)
endif()
