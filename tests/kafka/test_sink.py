"""What reaches a topic: keys, values, metadata and partitions, and what stops a job."""

import json
import subprocess
from pathlib import Path

import pytest
from broker import NOWHERE, wait_until
from command import BINARY, lines, oriel, sql, window

EVENTS = lines("t,k,v 1000,a,1 2000,b,2 3000,a,4 61000,a,8 62000,,16")
BY_MINUTE = "--time t --tumble 1m --agg 'sum(v) as total'"


def kafka_table(servers, topic, columns, options):
    return f"""CREATE TABLE results ({columns}) WITH (
  'connector' = 'kafka', 'topic' = '{topic}', 'properties.bootstrap.servers' = '{servers}',
  {options});
"""


def insert(broker, topic, columns, options, rows, **more):
    table = kafka_table(broker.address, topic, columns, options)
    return sql(f"{table} INSERT INTO results VALUES {rows};", **more)


def pairs(messages):
    return [(message.key(), message.value()) for message in messages]


def test_the_command_sends_an_object_for_each_result_under_its_key(broker):
    topic = broker.topic()
    run = window(f"{BY_MINUTE} --key k --output kafka://{broker.address}/{topic}", EVENTS)
    messages = broker.read(topic)
    expected = window(f"{BY_MINUTE} --key k --output-format jsonl", EVENTS).out.splitlines()
    assert [message.value().decode() for message in messages] == expected
    assert [message.key() for message in messages] == [b"a", b"b", b"", b"a"]
    assert run.out == ""
    assert f"'{topic}' is written at least once: exactly once needs checkpoints" in run.err


def test_results_with_no_key_stay_in_order_in_one_partition(broker):
    topic = broker.topic(3)
    address = f"kafka://{broker.address}/{topic}?guarantee=at-least-once"
    Path("job.sql").write_text("SELECT * FROM (VALUES (1, 'a\nb'), (2, 'c')); SELECT 3;")
    run = oriel(f"sql job.sql --output {address} --output-format csv")
    messages = broker.read(topic)
    assert pairs(messages) == [(None, b'1,"a\nb"'), (None, b"2,c"), (None, b"3")]
    assert {message.partition() for message in messages} == {0}
    assert "warning" not in run.err


def test_keys_and_values_have_the_bytes_that_flinks_formats_give(broker):
    topic = broker.topic()
    columns = "k STRING, v INT, t TIMESTAMP(3)"
    time = "TIMESTAMP '1970-01-01 00:00:01.500'"
    rows = f"('b c', 1, {time}), (CAST(NULL AS STRING), CAST(NULL AS INT), {time})"
    tables = [
        "'format' = 'csv', 'key.format' = 'raw', 'key.fields' = 'k'",
        "'format' = 'json', 'key.format' = 'csv', 'key.fields' = 'k'",
        """'value.format' = 'json', 'key.format' = 'json', 'key.fields' = 'v;k',
           'value.fields-include' = 'EXCEPT_KEY', 'sink.delivery-guarantee' = 'none'""",
    ]
    for options in tables:
        insert(broker, topic, columns, options, rows)
    assert pairs(broker.read(topic)) == [
        (b"b c", b'"b c",1,"1970-01-01 00:00:01.5"'),
        (None, b',,"1970-01-01 00:00:01.5"'),
        (b'"b c"', b'{"k":"b c","v":1,"t":"1970-01-01 00:00:01.5"}'),
        (b"", b'{"k":null,"v":null,"t":"1970-01-01 00:00:01.5"}'),
        (b'{"v":1,"k":"b c"}', b'{"t":"1970-01-01 00:00:01.5"}'),
        (b'{"v":null,"k":null}', b'{"t":"1970-01-01 00:00:01.5"}'),
    ]


def test_a_key_goes_to_the_partition_that_javas_client_picks(broker):
    by_java = {"": 2, "a": 5, "b": 6, "c": 0, "d": 1, "JFK": 5, "key-17": 2, "é": 4}
    rows = ", ".join(f"(CAST('{key}' AS STRING))" for key in by_java)
    keyed = "'format' = 'raw', 'key.format' = 'raw', 'key.fields' = 'k'"
    topic, fixed = broker.topic(7), broker.topic(7)
    insert(broker, topic, "k STRING", keyed, rows)
    assert {m.value().decode(): m.partition() for m in broker.read(topic)} == by_java
    insert(broker, fixed, "k STRING", f"{keyed}, 'sink.partitioner' = 'fixed'", rows)
    assert [m.partition() for m in broker.read(fixed)] == [0] * len(by_java)


def test_metadata_sets_the_topic_and_the_timestamp(broker):
    first, second = broker.topic(), broker.topic()
    columns = """place BIGINT METADATA FROM 'offset' VIRTUAL, topic STRING METADATA,
                 sent TIMESTAMP(6) METADATA FROM 'timestamp', k STRING"""
    script = f"""SET 'table.local-time-zone' = 'GMT+01:00';
        {kafka_table(broker.address, f"{first};{second}", columns, "'format' = 'raw'")}
        INSERT INTO results VALUES ('{second}', TIMESTAMP '1970-01-01 01:00:02.003999', 'a'),
            ('{first}', CAST(NULL AS TIMESTAMP(6)), CAST(NULL AS STRING));"""
    sql(script)
    [dated], [undated] = broker.read(second), broker.read(first)
    assert (dated.timestamp()[1], dated.value()) == (2003, b"a")
    assert undated.timestamp()[1] > 10**12
    assert undated.value() is None

    run = sql(script.replace(f"VALUES ('{second}'", "VALUES ('other'"), status=1)
    assert "has the topic 'other', which the option 'topic' does not list" in run.err
    run = sql(script.replace("01:00:02.003999", "01:00:00"), status=1)
    assert "has the timestamp 0 ms, and a message's must be after 1970" in run.err


def test_a_quiet_job_holds_no_result_back(broker):
    topic = broker.topic()
    address = f"kafka://{broker.address}/{topic}?linger.ms=100000"
    arguments = ["window", "--time=t", "--tumble=1s", "--delay=0ms", f"--output={address}"]
    with subprocess.Popen([BINARY, *arguments], stdin=subprocess.PIPE, text=True) as job:
        job.stdin.write(lines("t 1 2 5000"))
        job.stdin.flush()
        [result] = wait_until(lambda: broker.values(topic), "the first window")
    assert json.loads(result)["count(*)"] == 2
    assert job.returncode == 0


def test_a_full_queue_waits_and_batches_fit_the_topic(broker):
    topic = broker.topic(max_message_bytes=20000)
    address = f"kafka://{broker.address}/{topic}?queue.buffering.max.messages=500&acks=1"
    numbers = range(5000)
    window(f"--key n --count 1 --output {address}", "n\n" + "".join(f"{n}\n" for n in numbers))
    assert [int(message.key()) for message in broker.read(topic)] == list(numbers)


def test_a_message_that_the_broker_refuses_fails_the_job(broker):
    topic = broker.topic(cleanup_policy="compact")
    run = insert(broker, topic, "k STRING", "'format' = 'raw'", "('keyless')", status=1)
    assert f"cannot write to '{topic}': Broker: Broker failed to validate record" in run.err


def test_a_missing_topic_or_broker_is_named(broker):
    run = window(
        f"{BY_MINUTE} --output kafka://{broker.address}/nil?max.block.ms=900", EVENTS, status=1
    )
    assert "has no topic 'nil': create it first" in run.err
    run = window(f"{BY_MINUTE} --output kafka://{NOWHERE}/t?max.block.ms=300", EVENTS, status=1)
    assert f"Kafka at '{NOWHERE}': no broker has answered in 300 ms" in run.err
    assert "Connection refused" in run.err
    assert all(line.startswith("oriel: ") for line in run.err.splitlines())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (f"--late kafka://{NOWHERE}/t", "--late takes a file; only --output takes"),
        (f"--rejects kafka://{NOWHERE}/t", "--rejects takes a file; only --output takes"),
        (f"--output kafka://{NOWHERE}/t --output-format table", "jsonl or csv, but no table"),
        (f"--output kafka://{NOWHERE}", "has the form kafka://HOST[:PORT]"),
        ("--output kafka:///t", "has the form kafka://HOST[:PORT]"),
        (f"--output kafka://{NOWHERE}/a/b", "up to 249 letters"),
        (f"--output kafka://{NOWHERE}/t?guarantee=twice", "guarantee is 'twice'; expected"),
        (f"--output kafka://{NOWHERE}/t?id-prefix=", "id-prefix must have from 1 to 200"),
        (f"--output kafka://{NOWHERE}/t?garantee=x", "parameter 'garantee' is unknown; expected"),
        (f"--output kafka://{NOWHERE}/t?acks=%4", "parameter 1 is not NAME=VALUE"),
        (f"--output kafka://{NOWHERE}/t?acks=some", "refuses the property 'acks'"),
        (f"--output kafka://{NOWHERE}/t?buffer.memory=1GB", "'buffer.memory' must be an integer"),
    ],
)
def test_a_wrong_address_is_a_wrong_call(arguments, message):
    assert message in window(f"{BY_MINUTE} {arguments}", EVENTS, status=2).err


def test_a_topic_that_is_read_takes_no_results(broker):
    topic = f"kafka://{broker.address}/{broker.topic()}"
    run = window(f"{topic}?end=latest --count 1 --output {topic}?acks=all", status=2)
    assert run.err == f"oriel: cannot write results to '{topic}': it is an input\n"


@pytest.mark.parametrize(
    ("topic", "columns", "options", "message"),
    [
        ("t", "", "'sink.delivery-guarantee' = 'twice'", "'twice'; expected"),
        ("t", "", "'sink.semantic' = 'exactly-once'", "needs the option 'sink.transactional-id"),
        ("t", "", "'sink.partitioner' = 'com.example.Mine'", "'default', 'fixed' or 'round-robin'"),
        (
            "t",
            "",
            "'sink.partitioner' = 'round-robin', 'key.format' = 'csv', 'key.fields' = 'k'",
            "'round-robin' cannot go with 'key.fields'",
        ),
        ("t", "", "'properties.partitioner.class' = 'Mine'", "names a Java class"),
        ("t", ", headers MAP<STRING, STRING> METADATA", "", "'headers' cannot be written"),
        ("t", ", `offset` BIGINT METADATA", "", "'offset' cannot be written; declare the column"),
        ("t", ", topic STRING METADATA", "", "cannot be written to a table of one topic"),
        ("t", ", `timestamp` BIGINT METADATA", "", "is written from a TIMESTAMP_LTZ"),
        ("t;u", "", "", "to write to several topics, the table needs the column"),
        ("t u", "", "", "a topic's name has up to 249"),
    ],
)
def test_a_wrong_table_is_refused_before_it_is_opened(topic, columns, options, message):
    options = ", ".join(filter(None, ["'format' = 'csv'", options]))
    table = kafka_table(NOWHERE, topic, f"k STRING{columns}", options)
    assert message in sql(f"{table} INSERT INTO results (k) VALUES ('a');", status=2).err
