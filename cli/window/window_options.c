#include "window/window_options.h"

#include <stdio.h>

#define AT(member) offsetof(window_arguments, member)

static const option_entry filter_entries[] = {
    {"--where", "CONDITION", AT(where), "Keep only the rows for which this SQL condition is true."},
    {0},
};

static const option_entry time_entries[] = {
    {"--time", "COLUMN", AT(time), "Take each row's event time from this column."},
    {"--ingestion-time", NULL, AT(ingestion_time),
     "Take the time at which a row is read as its event time."},
    {"--processing-time", NULL, AT(processing_time),
     "Place rows by the clock, and close windows by it. Those still open when the input ends are "
     "dropped."},
    {"--time-format", "FORMAT", AT(time_format),
     "s, ms, us, ns, excel or a strptime pattern. The default takes ISO 8601, the usual "
     "spellings of dates, and numbers as milliseconds."},
    {"--time-zone", "ZONE", AT(time_zone),
     "Such as Europe/Paris or +08:00: for times that have no offset, and for the bounds of "
     "windows. The default is UTC."},
    {0},
};

static const option_entry window_entries[] = {
    {"--key", "A,B", AT(key), "Keep separate windows for each value of these columns."},
    {"--tumble", "SIZE", AT(tumble),
     "Windows of this size, end to end. Here and in the next two, a size may be months or years: "
     "1mo, 1y."},
    {"--hop", "SIZE", AT(hop), "Windows of this size, one starting at each step of --every."},
    {"--cumulate", "SIZE", AT(cumulate),
     "Windows that start together and grow by --every up to this size."},
    {"--session", "GAP", AT(session), "Windows that end after a pause longer than this."},
    {"--session-gap-from", "COLUMN", AT(session_gap_from),
     "Sessions whose gap is in each row, as milliseconds or a duration."},
    {"--count", "N", AT(count),
     "Windows of N rows; with --every M, the last N after every M. One that is not full when the "
     "input ends is dropped."},
    {"--global", NULL, AT(global),
     "One window, which fires at the end of the input unless it has a --trigger."},
    {"--every", "STEP", AT(every), "The step of --hop, --cumulate or --count."},
    {"--offset", "D", AT(offset),
     "Shift the windows, which otherwise line up with 1970-01-01. It may be negative. Weeks start "
     "on Monday with 4d."},
    {"--trigger", "TRIGGER", AT(trigger), "When a window fires; see below."},
    {"--evict", "EVICTOR", AT(evict), "Which rows a window keeps when it fires; see below."},
    {0},
};

static const option_entry lateness_entries[] = {
    {"--delay", "D", AT(delay),
     "Close a window once a row this far past its end has come. Without it no row is late, and "
     "windows close at the end of the input."},
    {"--allowed-lateness", "D", AT(allowed_lateness),
     "Keep a closed window this long, and fire it again for each row that comes meanwhile."},
    {0},
};

static const option_entry result_entries[] = {
    {"--agg", "LIST", AT(agg),
     "SQL aggregates, each with an optional 'as NAME'. The default is count(*)."},
    {"--firing", NULL, AT(firing), "Add a column that says early, on-time or late."},
    {"--final", NULL, AT(final), "Write only the last firing of each window."},
    {0},
};

static const option_entry beyond_entries[] = {
    {"--fill", NULL, AT(fill),
     "Write a result for each empty window too, from a key's first row to the newest time of the "
     "input."},
    {"--max-session", "D", AT(max_session),
     "End a session this long after its start at the latest."},
    {"--max-jump", "D", AT(run.max_jump), MAX_JUMP_HELP},
    {0},
};

/* These are no part of the job, so one that has stopped at them can resume with more. */
static const option_entry limit_entries[] = {
    {"--max-fill", "N", AT(max_fill),
     "Stop if --fill has more than N windows of a key to write at once, as after a stray time. The "
     "default is 1000000."},
    {0},
};

const option_group window_option_groups[] = {
    {"Input", format_options, AT(input), true},
    {"Filter", filter_entries, 0, true},
    {"Time", time_entries, 0, true},
    {"Window", window_entries, 0, true},
    {"Lateness", lateness_entries, 0, true},
    {"Result", result_entries, 0, true},
    {"Beyond Flink", beyond_entries, 0, true},
    {"Limits", limit_entries, 0, false},
    {"Output", output_options, AT(run), true},
    {"Live input", live_options, AT(run), false},
    {"Running", run_options, AT(run), false},
    {0},
};

static const char opening[] =
    "Examples:\n"
    "  # Flights and miles by airport and day, from rows up to an hour out of order\n"
    "  oriel window flights.csv.gz --time sched_dep --key origin --tumble 1d \\\n"
    "      --delay 1h --agg 'count(*), sum(distance) as miles' --late late.csv\n"
    "\n"
    "  # Failed requests in the last 10 minutes, every minute\n"
    "  oriel window access.jsonl --time ts --hop 10m --every 1m --delay 1m \\\n"
    "      --where 'status >= 500' --agg 'count(*), count(distinct client)'\n"
    "\n"
    "  # Visits, each ended by half an hour of silence\n"
    "  oriel window access.jsonl --time ts --key client --session 30m \\\n"
    "      --agg 'first_value(request.path) as landing, sum(bytes)'\n"
    "\n"
    "  # Hourly counts, with the count so far every 10 minutes\n"
    "  oriel window access.jsonl --time ts --tumble 1h --delay 1m \\\n"
    "      --trigger 'every 10m' --firing\n"
    "\n"
    "  # A log as it grows, in a job that can be killed and started again\n"
    "  oriel window access.jsonl --follow --time ts --tumble 1m --delay 5s \\\n"
    "      --advance-after 30s --checkpoint state --output minutes.csv\n"
    "\n"
    "Usage: oriel window [OPTIONS] [FILE...]\n"
    "\n"
    "Reads CSV or JSON Lines, plain or in gzip or zstd, from the files or standard\n"
    "input. A nested JSON field is a.b. Durations read 250ms, 10s, 5m, 2h, 1d or 1w.\n"
    "A FILE may be kafka://HOST/TOPIC[?start=latest&end=latest&config=FILE], whose\n"
    "messages are JSON by default and have their time in the column kafka_timestamp.\n";

static const char closing[] =
    "\n"
    "Triggers for early results, which fire when the window closes as well:\n"
    "  every 10s                  In the window's own time.\n"
    "  every 10s clock            Once a new row has waited this long on the clock.\n"
    "  every 100 rows\n"
    "  every 100 rows or 5s       Whichever is first; the time is the clock's.\n"
    "\n"
    "Flink's triggers, which fire only when they say:\n"
    "  end [clock], continuous 10s [clock], count 100, delta COLUMN 2.5, never\n"
    "After a trigger may come, each wrapping what stands before it:\n"
    "  purge                      Empty the window whenever it fires.\n"
    "  timeout 5s [reset] [clear] Flink's processing timeout.\n"
    "\n"
    "Evictors run before the aggregates, or with the word 'after' behind them:\n"
    "  count 100                  Keep the last 100 rows.\n"
    "  time 10s                   Keep the rows less than 10s older than the newest.\n"
    "  delta COLUMN 2.5           Keep the rows less than 2.5 from the last.\n"
    "\n"
    "Aggregates:\n"
    "  count, sum, min, max, avg, stddev, stddev_pop, variance, var_pop,\n"
    "  first_value, last_value, count(distinct x), approx_count_distinct,\n"
    "  approx_percentile(x, 0.95)\n"
    "\n"
    "Exit status: 0 done, 1 bad data or a failure, 2 a wrong call.\n";

void window_print_help(void)
{
    (void)fputs(opening, stdout);
    options_print_help(window_option_groups);
    (void)fputs(closing, stdout);
}
