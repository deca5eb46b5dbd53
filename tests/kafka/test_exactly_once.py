"""Crashes and failures at each step of a transaction, and what a reader of the topic then sees."""

import json
import random
import shlex
import shutil
import subprocess
import time
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from broker import DEADLINE_S, die_with_parent, wait_until
from command import BINARY, oriel, sql
from confluent_kafka.admin import AlterConfigOpType, ConfigEntry, ConfigResource
from relay import (
    ADD_OFFSETS,
    ADD_PARTITIONS,
    ANSWERED,
    ASKED,
    COMMIT_OFFSETS,
    END_TRANSACTION,
    PRODUCE,
)

NUMBERS = [str(number) for number in range(1000)]
UNCOMMITTED = (END_TRANSACTION, ASKED)
COMMITTED = (END_TRANSACTION, ANSWERED)
EXACTLY_ONCE = "'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = 'p'"


class Job:
    """A run in the background, which does not outlive its `with`."""

    def __init__(self, arguments):
        self.log = Path(f"log-{time.monotonic_ns()}")
        with self.log.open("w") as log:
            command = [BINARY, *shlex.split(arguments)]
            self.process = subprocess.Popen(command, stderr=log, preexec_fn=die_with_parent)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        assert "Sanitizer" not in self.log.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def wait_until(self, condition, what):
        def has_come():
            is_running = self.process.poll() is None
            value = condition()
            assert value or is_running or self.process.returncode == -9, self.log.read_text()
            return value

        return wait_until(has_come, what)

    def await_end(self, status=0):
        assert self.process.wait(DEADLINE_S) == status, self.log.read_text()
        return self.log.read_text()


def crash(broker, arguments, step):
    """Runs a job until this step of its first transaction, and kills it there."""
    started = []
    trap = broker.relay.set_trap(*step, lambda: wait_until(lambda: started, "the job")[0].kill())
    with Job(arguments) as job:
        started.append(job)
        job.wait_until(lambda: trap.has_sprung, f"the step {step}")


def numbering(broker, topic, query=""):
    """A job whose results, NUMBERS, all go in one transaction."""
    Path("numbers.csv").write_text("\n".join(["n", *NUMBERS, ""]))
    address = f"kafka://{broker.relay.address}/{topic}?id-prefix={topic}&{query}"
    return f"window numbers.csv --key n --count 1 --output '{address}' --checkpoint kept"


def keys(broker, topic, isolation="read_committed"):
    return [message.key().decode() for message in broker.read(topic, isolation)]


def assert_has(broker, topic, expected):
    """A commit is answered a moment before readers can see it."""
    wait_until(lambda: len(keys(broker, topic)) >= len(expected), "the results")
    assert keys(broker, topic) == expected


def forget_marker(broker, topic):
    groups = [group.group_id for group in broker.admin.list_consumer_groups().result().valid]
    [group] = [name for name in groups if name.startswith(f"{topic}-")]
    broker.admin.delete_consumer_groups([group])[group].result()


def checkpoints():
    return sorted(Path("kept").glob("checkpoint-*"), key=lambda file: int(file.name.split("-")[1]))


# ---- Kafka in, Kafka out ----

KEYS = [f"key{number}" for number in range(12)]
PARTITIONS = 3
STEPS = [
    (PRODUCE, ANSWERED),
    COMMITTED,
    UNCOMMITTED,
    (COMMIT_OFFSETS, ANSWERED),
    (ADD_PARTITIONS, ANSWERED),
    (ADD_OFFSETS, ANSWERED),
    (COMMIT_OFFSETS, ASKED),
]


def through_the_command(broker, source, target):
    return f"""window 'kafka://{broker.address}/{source}?start=earliest' --format jsonl
        --time t --delay 1s --key k --hop 2s --every 1s --agg 'count(*) as n, sum(v) as total'
        --output kafka://{broker.relay.address}/{target}"""


def through_sql(broker, source, target):
    Path("job.sql").write_text(f"""
        CREATE TABLE events (t BIGINT, k STRING, v BIGINT, ts AS TO_TIMESTAMP_LTZ(t, 3),
            WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
        WITH ('connector' = 'kafka', 'topic' = '{source}', 'format' = 'json',
            'properties.bootstrap.servers' = '{broker.address}',
            'scan.startup.mode' = 'earliest-offset');
        CREATE TABLE results (k STRING, window_start TIMESTAMP(3), n BIGINT, total BIGINT)
        WITH ('connector' = 'kafka', 'topic' = '{target}', 'format' = 'json',
            'properties.bootstrap.servers' = '{broker.relay.address}',
            'key.format' = 'raw', 'key.fields' = 'k', {EXACTLY_ONCE});
        INSERT INTO results SELECT k, window_start, COUNT(*), SUM(v)
        FROM HOP(TABLE events, DESCRIPTOR(ts), INTERVAL '1' SECOND, INTERVAL '2' SECOND)
        GROUP BY k, window_start, window_end;""")
    return "sql job.sql"


class Events:
    """Feeds a topic, and works out the windows of 2 s that start at each second."""

    def __init__(self, broker, draw):
        self.broker, self.draw = broker, draw
        self.topic = broker.topic(PARTITIONS)
        self.now_ms = 10_000
        self.counts, self.totals = Counter(), Counter()

    def send(self, events):
        messages = [
            {"value": json.dumps(event), "partition": index % PARTITIONS}
            for index, event in enumerate(events)
        ]
        self.broker.produce(self.topic, messages)

    def close_some_windows(self):
        events = []
        for _ in range(600):
            self.now_ms += 10
            time_ms = self.now_ms - self.draw.randrange(900)
            key, value = self.draw.choice(KEYS), self.draw.randrange(10**6)
            events.append({"t": time_ms, "k": key, "v": value})
            for second in (time_ms // 1000 - 1, time_ms // 1000):
                self.counts[key, second] += 1
                self.totals[key, second] += value
        self.send(events)

    def close_all_windows(self):
        self.send([{"t": self.now_ms + 60_000, "k": "last", "v": 0}] * PARTITIONS)

    def expected(self):
        return [
            (*window, self.counts[window], self.totals[window]) for window in sorted(self.counts)
        ]


def results_by_key(messages):
    """The order within a key stays that of the topic."""

    def result(message):
        row = json.loads(message.value())
        assert message.key().decode() == row["k"]
        since = datetime.fromisoformat(row["window_start"]) - datetime(1970, 1, 1)
        return (row["k"], since // timedelta(seconds=1), row["n"], row["total"])

    return sorted(map(result, messages), key=lambda one: one[0])


@pytest.mark.parametrize("way", [through_the_command, through_sql])
def test_every_result_is_seen_once_after_kills_and_a_broker_restart(broker, short, way):
    draw = random.Random(way.__name__)
    events = Events(broker, draw)
    target = broker.topic(PARTITIONS)
    command = way(broker, events.topic, target)

    def arguments():
        period, threads = draw.choice(["5ms", "20ms", "100ms"]), draw.randint(1, 4)
        return f"{command} --checkpoint kept --checkpoint-every {period} --threads {threads}"

    # Two kills in three are within a transaction. The others come at any time.
    steps = iter(STEPS * 2 if way is through_sql else STEPS[::-1] * 2)
    for kill in range(3 if short else 20):
        events.close_some_windows()
        if kill % 3 != 2:
            crash(broker, arguments(), next(steps))
            continue
        with Job(arguments()) as job, pytest.raises(subprocess.TimeoutExpired):
            job.process.wait(draw.uniform(0, 1))

    # The broker dies with a transaction open, and the job lives through that.
    events.close_some_windows()
    restarts = not short or way is through_sql
    trap = broker.relay.set_trap(PRODUCE, ANSWERED, broker.kill if restarts else lambda: None)
    with Job(arguments()) as job:
        job.wait_until(lambda: trap.has_sprung, "a transaction")
        broker.start()
        events.close_some_windows()
        events.close_all_windows()
        expected = events.expected()
        job.wait_until(lambda: len(broker.read(target)) >= len(expected), "all results")
        job.process.terminate()
        job.await_end()
    assert results_by_key(broker.read(target)) == expected
    assert short or len(broker.read(target, "read_uncommitted")) > len(expected)


# ---- Resuming ----


@pytest.mark.long
@pytest.mark.parametrize(("step", "copies"), [(UNCOMMITTED, 2), (COMMITTED, 1)])
@pytest.mark.parametrize("query", ["", "guarantee=at-least-once"])
def test_stored_results_are_sent_again_only_if_they_were_aborted(broker, step, copies, query):
    topic = broker.topic()
    crash(broker, numbering(broker, topic), step)
    for _ in range(2):
        oriel(numbering(broker, topic, query))
    assert_has(broker, topic, NUMBERS)
    assert keys(broker, topic, "read_uncommitted") == NUMBERS * copies


def test_a_finished_job_sends_nothing_even_when_its_marker_is_gone(broker):
    topic = broker.topic()
    oriel(numbering(broker, topic))
    assert_has(broker, topic, NUMBERS)
    forget_marker(broker, topic)
    assert "the job had finished" in oriel(numbering(broker, topic)).err
    assert keys(broker, topic, "read_uncommitted") == NUMBERS


@pytest.mark.parametrize(
    ("mishap", "message"),
    [
        (lambda *_: checkpoints()[-1].unlink(), "up to checkpoint 2, but the newest that can be"),
        pytest.param(forget_marker, "has expired or was changed", marks=pytest.mark.long),
    ],
)
def test_results_are_repeated_only_with_the_users_leave(broker, mishap, message):
    topic = broker.topic()
    crash(broker, numbering(broker, topic), COMMITTED)
    assert_has(broker, topic, NUMBERS)
    mishap(broker, topic)
    refusal = oriel(numbering(broker, topic), status=1).err
    assert message in refusal
    assert "run once with ?guarantee=at-least-once" in refusal
    assert keys(broker, topic, "read_uncommitted") == NUMBERS

    warning = oriel(numbering(broker, topic, "guarantee=at-least-once")).err
    assert "warning: some results may be sent twice" in warning
    oriel(numbering(broker, topic))
    assert_has(broker, topic, NUMBERS * 2)


@pytest.mark.long
def test_tables_and_jobs_may_share_a_prefix(broker):
    topics = [broker.topic(), broker.topic()]
    tables = "".join(
        f"""CREATE TABLE `{topic}` (k STRING) WITH ('connector' = 'kafka', 'topic' = '{topic}',
            'properties.bootstrap.servers' = '{broker.relay.address}', 'format' = 'raw',
            'key.format' = 'raw', 'key.fields' = 'k', {EXACTLY_ONCE});"""
        for topic in topics
    )
    inserts = "".join(f"INSERT INTO `{topic}` VALUES ('a');" for topic in topics)
    script = f"{tables} EXECUTE STATEMENT SET BEGIN {inserts} END;"
    sql(script, "--checkpoint earlier")
    crash(broker, "sql job.sql --checkpoint kept", COMMITTED)
    sql(script, "--checkpoint kept")
    for topic in topics:
        assert_has(broker, topic, ["a", "a"])


# ---- Failures within a run ----


@pytest.mark.long
@pytest.mark.parametrize("step", STEPS)
def test_a_cut_connection_changes_nothing(broker, step):
    topic = broker.topic()
    trap = broker.relay.set_trap(*step, lambda: False)
    oriel(numbering(broker, topic))
    assert trap.has_sprung
    assert_has(broker, topic, NUMBERS)


def await_abort(broker, topic):
    """Until the transaction is over, a reader of committed messages stops short of it."""
    broker.produce(topic, [{"key": "after", "value": ""}])
    return wait_until(lambda: keys(broker, topic) == ["after"], "the transaction's timeout")


@pytest.mark.long
def test_a_transaction_that_times_out_is_made_again(broker):
    topic = broker.topic()
    broker.relay.set_trap(*UNCOMMITTED, lambda: await_abort(broker, topic))
    run = oriel(numbering(broker, topic, "transaction.timeout.ms=3000"))
    assert "warning: trying again" in run.err
    assert_has(broker, topic, ["after", *NUMBERS])


@pytest.mark.long
def test_a_job_gives_way_to_a_copy_of_itself(broker):
    topic = broker.topic()
    command = numbering(broker, topic)

    def run_a_copy():
        shutil.copytree("kept", "copy")
        return oriel(command.replace("--checkpoint kept", "--checkpoint copy"))

    broker.relay.set_trap(*UNCOMMITTED, run_a_copy)
    assert "another process has taken over the transactional id" in oriel(command, status=1).err
    assert_has(broker, topic, NUMBERS)


@pytest.mark.long
@pytest.mark.parametrize("guarantee", ["exactly-once", "at-least-once"])
def test_a_job_that_outwaits_the_broker_fails_and_loses_nothing(broker, guarantee):
    topic = broker.topic()
    command = numbering(broker, topic, f"guarantee={guarantee}&delivery.timeout.ms=%d")
    broker.relay.set_trap(PRODUCE, ASKED, broker.kill)
    assert "imed out" in oriel(command % 5000, status=1).err
    broker.start()
    oriel(command % 120_000)
    assert_has(broker, topic, NUMBERS)


def change_topic(broker, topic, name, value):
    entry = ConfigEntry(name, value, incremental_operation=AlterConfigOpType.SET)
    resource = ConfigResource("topic", topic, incremental_configs=[entry])
    broker.admin.incremental_alter_configs([resource])[resource].result()
    wait_until(
        lambda: broker.admin.describe_configs([resource])[resource].result()[name].value == value,
        f"the new {name}",
    )


@pytest.mark.long
@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("", "the broker's max.message.bytes allows 2000"),
        ("max.request.size=1500", "max.request.size and buffer.memory allow 1500"),
        ("compression.type=gzip", "wait in it to be sent"),
    ],
)
def test_a_message_that_is_too_large_does_not_spoil_the_checkpoints(broker, query, message):
    topic = broker.topic(max_message_bytes=2000)
    large = random.Random(1).randbytes(4000).hex()
    Path("large.csv").write_text(f"k\nsmall\n{large}\n")
    command = "window large.csv --key k --count 1 --checkpoint kept --output "
    command += f"kafka://{broker.address}/{topic}?"
    assert message in oriel(command + query, status=1).err
    change_topic(broker, topic, "max.message.bytes", "50000")
    oriel(command)
    assert_has(broker, topic, ["small", large])


@pytest.mark.long
def test_many_results_bring_a_checkpoint_forward(broker):
    topic = broker.topic()
    script = f"""
        CREATE TABLE numbers (n INT) WITH ('connector' = 'filesystem', 'path' = 'numbers.csv',
            'format' = 'csv');
        CREATE TABLE results (k STRING, filler STRING) WITH ('connector' = 'kafka',
            'topic' = '{topic}', 'properties.bootstrap.servers' = '{broker.address}',
            'format' = 'csv', 'key.format' = 'raw', 'key.fields' = 'k', {EXACTLY_ONCE});
        INSERT INTO results SELECT CAST(n AS STRING), REPEAT('x', 200) FROM numbers;"""
    numbers = [str(number) for number in range(400_000)]
    Path("numbers.csv").write_text("\n".join(numbers))
    sql(script, "--checkpoint kept --checkpoint-every 1h")
    # Without that, there would be the first, the last, and one that says the last was sent.
    assert int(checkpoints()[-1].name.split("-")[1]) > 3
    assert_has(broker, topic, numbers)
