"""Kafka inputs that are refused before any broker is asked. tests/kafka has the rest."""

import socket

import pytest
from command import oriel, sql, window


@pytest.fixture(scope="module")
def servers():
    """A port of our own, on which nothing listens."""
    if "built without Kafka" in window("kafka:// --global", status=2).err:
        pytest.skip("built without Kafka")
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def table(servers, changes="", columns="k STRING, v INT"):
    """`changes` are KEY=VALUE, parted by spaces, and an empty value leaves the option out."""
    options = {"connector": "kafka", "topic": "t", "properties.bootstrap.servers": servers}
    options |= {"format": "json", "scan.startup.mode": "earliest-offset"}
    options |= dict(change.split("=") for change in changes.split())
    given = ",\n".join(f"'{key}' = '{value}'" for key, value in options.items() if value)
    return f"CREATE TABLE t ({columns}) WITH (\n{given});\n"


OFFSETS = "scan.startup.mode=specific-offsets scan.startup.specific-offsets="


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ("connector=upsert-kafka", "the connector 'upsert-kafka' is not supported"),
        ("format=avro", "the format 'avro' is not supported; there are csv, json and raw"),
        ("format=", "needs the option 'format'"),
        ("format=raw", "the format raw holds one column, and 'v' is a second"),
        ("topic=", "needs the option 'topic' or 'topic-pattern'"),
        ("topic=a,b", "a topic's name has"),
        ("topic=a;;b", "names with a semicolon between them"),
        ("topic-pattern=t.*", "'topic-pattern' cannot go with 'topic'"),
        ("topic= topic-pattern=*", "is not a regular expression"),
        ("properties.bootstrap.servers=", "needs the option 'properties.bootstrap.servers'"),
        ("properties.auto.offset.reset=first", "'auto.offset.reset'"),
        ("scan.startup.mode=", "the default, needs 'properties.group.id'; to read all"),
        ("scan.startup.mode=earliest", "expected 'group-offsets', 'earliest-offset', "),
        ("scan.startup.mode=timestamp", "needs the option 'scan.startup.timestamp-millis'"),
        ("scan.bounded.mode=group-offsets", "needs 'properties.group.id'"),
        ("scan.bounded.mode=timestamp scan.bounded.timestamp-millis=-1", "an integer from 0"),
        (OFFSETS + "0:42", "expected the form 'partition:0,offset:42;"),
        (OFFSETS + "partition:0,offset:-2", "expected the form"),
        (OFFSETS + "partition:0,offset:1 topic=a;b", "needs a table with one 'topic'"),
        ("scan.topic-partition-discovery.interval=often", "expected a duration"),
        ("scan.startup-mode=latest-offset", "did you mean 'scan.startup.mode'?"),
        ("format= value.format=json json.ignore-parse-errors=true", "'value.json.ignore-parse-"),
        ("format=csv oriel.skip-header=true", "unknown option 'oriel.skip-header'"),
        ("key.fields=k", "'key.fields' needs the option 'key.format'"),
        ("key.format=raw", "'key.format' needs the names of the key's columns"),
        ("key.format=raw key.fields=v", "raw is supported only for strings"),
        ("key.format=raw key.fields=k key.raw.charset=UTF-16", "expected 'UTF-8'"),
        ("key.format=csv key.fields=x", "'x' in 'key.fields' is not a physical column"),
        ("key.format=csv key.fields=k;k", "'k' in 'key.fields' is there twice"),
        ("key.format=csv key.fields=k key.fields-prefix=k", "needs 'value.fields-include'"),
        (
            "key.format=csv key.fields=v key.fields-prefix=k value.fields-include=EXCEPT_KEY",
            "does not start with the 'key.fields-prefix'",
        ),
        (
            "format=csv key.format=csv key.fields=k;v value.fields-include=EXCEPT_KEY",
            "has no column for the value",
        ),
    ],
)
def test_a_wrong_option_is_refused_at_its_place(servers, changes, message):
    said = sql(table(servers, changes) + "SELECT * FROM t;", status=2).err
    assert said.startswith("oriel: job.sql:")
    assert message in said


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ("`leader-epoch` INT METADATA", "the metadata 'leader-epoch' is not supported"),
        ("`offset` STRING METADATA", "'offset' as STRING is not supported; declare it BIGINT"),
        ("headers MAP<STRING, BYTES> METADATA", "BYTES"),
        ("headers MAP<STRING, INT> METADATA", "declare it MAP<STRING, STRING>"),
    ],
)
def test_metadata_that_cannot_be_read_is_refused(servers, column, message):
    assert message in sql(table(servers, "", f"v INT, {column}") + "SELECT v FROM t;", status=2).err


def test_a_table_with_the_options_of_a_sink_is_explained_without_a_broker(servers):
    changes = "scan.parallelism=4 sink.partitioner=fixed properties.max.poll.records=9"
    script = table(servers, changes) + "EXPLAIN SELECT k FROM t;"
    assert oriel("sql", script).out != ""


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        ("start=soon", "", "start is 'soon'; expected earliest, latest, group, or a time"),
        ("end=earliest", "", "end is 'earliest'; expected latest, group, or a time"),
        ("start=-5", "", "a time since 1970"),
        ("start=group", "", "start=group needs the property group.id"),
        ("strat=latest", "", "parameter 'strat' is unknown; expected start, end, config"),
        ("partition.discovery.interval.ms=1m", "", "must be an integer"),
        ("end=latest", "--format csv", "--format csv needs --columns"),
        ("end=latest", "--columns a,b", "--columns is for CSV"),
        ("end=latest", "--encoding latin1", "messages are read as UTF-8"),
    ],
)
def test_a_wrong_address_is_a_wrong_call_that_shows_no_secret(servers, query, options, message):
    said = window(
        f"kafka://{servers}/t?{query}&sasl.password=hush --global {options}", status=2
    ).err
    assert message in said
    assert "hush" not in said


@pytest.mark.parametrize(
    ("call", "start", "message"),
    [
        ("window --global", "kafka:/", "'kafka:/' is not a Kafka address"),
        ("window --global", "KAFKA://me:hush@", "'KAFKA://' is not a Kafka address"),
        ("window --global --output", "kafak://", "'kafak://' is not a Kafka address"),
        ("inspect", "kafka//", "'kafka//' is not a Kafka address"),
        ("sql", "kafka://", "a script is a file"),
        ("window --global --checkpoint", "kafka://", "--checkpoint needs a folder"),
    ],
)
def test_an_address_is_not_shown_as_the_name_of_a_file(servers, call, start, message):
    said = oriel(f"{call} {start}{servers}/t?sasl.password=hush", status=2).err
    assert message in said
    assert "hush" not in said
