oriel(1)

# NAME

oriel - cut CSV, JSON and Kafka topics into windows, by the rules of Apache Flink

# SYNOPSIS

*oriel window* [_OPTIONS_] [_FILE_...]

*oriel sql* [_OPTIONS_] [_SCRIPT_ | *-e* _TEXT_]

*oriel inspect* [_OPTIONS_] [_FILE_...]

*oriel* [_COMMAND_] *--help* | *--version*

# DESCRIPTION

*oriel window* runs one windowed aggregation, as Flink's DataStream API would.
*oriel sql* runs a Flink SQL script. *oriel inspect* says what is in a file and
how far out of order it is, and ends with a job to start from.

Results go to standard output. Warnings, and a count of the rows that were late,
rejected or in no window, go to standard error.

@COMMANDS@

# SIGNALS

*SIGINT*, *SIGTERM*
	Stop, with a last checkpoint if the job keeps them. Open windows are not
	written.

*SIGUSR1*
	Print the job's present state on standard error.

# ENVIRONMENT

*TMPDIR*
	Where *--newest-first* keeps its rows.

# EXIT STATUS

0 when done, 1 for bad data or a failure, and 2 for a wrong call.

# SEE ALSO

The manual in _share/doc/oriel_, under the prefix that oriel is installed in.
