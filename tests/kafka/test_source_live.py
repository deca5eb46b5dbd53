"""Topics as live input: watermarks, new partitions, outages, lost offsets and crashes."""

import csv
import json
import os
import random
import re
import shlex
import signal
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from broker import DEADLINE_S, NOWHERE, PASSWORD, USER, die_with_parent, wait_until
from command import BINARY, Run, sql, window
from confluent_kafka import TopicPartition
from source_cases import commit

SECONDS = "--time t --tumble 1s --delay 0s"
KEPT = "--checkpoint state --checkpoint-every 5ms"


def event(time_ms, partition=0, **more):
    return {"value": json.dumps({"t": time_ms, **more}), "partition": partition}


def address(broker, topic, query=""):
    return shlex.quote(f"kafka://{broker.address}/{topic}?{query}")


def text_of(path):
    return Path(path).read_text() if Path(path).exists() else ""


def results():
    whole_lines = text_of("out.csv").rpartition("\n")[0]
    return Run(whole_lines, "").rows if whole_lines else []


@contextmanager
def running(arguments):
    """Its results go to out.csv, and its messages to err.txt."""
    with Path("err.txt").open("w") as said:
        command = [BINARY, *shlex.split(arguments), "--output", "out.csv"]
        job = subprocess.Popen(command, stderr=said, preexec_fn=die_with_parent)
    try:
        yield job
    finally:
        job.kill()
        job.wait()
    assert "Sanitizer" not in text_of("err.txt")
    assert "runtime error" not in text_of("err.txt")


def await_that(job, condition):
    def holds():
        assert job.poll() is None, text_of("err.txt")
        return condition()

    wait_until(holds, "the job")


def await_results(job, expected):
    await_that(job, lambda: len(results()) >= len(expected))
    assert results() == expected


def stop(job):
    job.send_signal(signal.SIGTERM)
    assert job.wait(DEADLINE_S) == 0, text_of("err.txt")


def committed(broker, group, topic, count=1):
    with closing(broker.consumer(group_id=group)) as consumer:
        places = [TopicPartition(topic, number) for number in range(count)]
        return [place.offset for place in consumer.committed(places, DEADLINE_S)]


def await_commit(job, broker, topic, offsets):
    """The job's group has the topic's name."""
    await_that(job, lambda: committed(broker, topic, topic, len(offsets)) == offsets)


def delete_before(broker, topic, offset):
    for answer in broker.admin.delete_records([TopicPartition(topic, 0, offset)]).values():
        answer.result()


def make_anew(broker, topic):
    broker.admin.delete_topics([topic])[topic].result()
    wait_until(lambda: topic not in broker.admin.list_topics().topics, "the topic to go")
    broker.topic(name=topic)


# ---- The command ----


def test_the_address_says_where_to_start_and_end(broker):
    topic = broker.topic()
    broker.produce(topic, [{**event(0, v=2**i), "timestamp": 1000 * (i + 1)} for i in range(4)])
    commit(broker, topic, topic, {0: 1})
    sums = {
        "end=latest&max.request.size=9000000": ["15"],
        "start=latest&end=latest": [],
        "start=1970-01-01T00:00:02Z&end=4000": ["6"],
        f"start=group&end=latest&group.id={topic}": ["14"],
    }
    for query, expected in sums.items():
        assert window(f"{address(broker, topic, query)} --global --agg 'sum(v)'").rows == expected


@pytest.mark.parametrize(
    "query",
    [
        "fetch.max.bytes=500000",
        "fetch.max.bytes=2147483647&max.partition.fetch.bytes=2147483647",
        "max.request.size=9000000&fetch.max.bytes=2000000",
        "max.poll.interval.ms=30000",
        "session.timeout.ms=600000",
        "reconnect.backoff.ms=5000",
        "reconnect.backoff.max.ms=0",
        "reconnect.backoff.ms=2000&reconnect.backoff.max.ms=1000",
        "heartbeat.interval.ms=0&socket.connection.setup.timeout.ms=500",
        "retry.backoff.ms=0",
    ],
)
def test_values_that_javas_client_takes_are_taken(broker, query):
    topic = broker.topic()
    broker.produce(topic, [event(0)])
    run = window(f"{address(broker, topic, f'end=latest&{query}')} --global")
    assert run.rows == ["1"]
    assert "warning" not in run.err


def test_a_file_of_properties_may_have_a_surrogate_pair(broker):
    topic = broker.topic()
    broker.produce(topic, [event(i) for i in range(3)])
    commit(broker, "é€😀", topic, {0: 1})
    Path("group").write_text("group.id=\\u00e9\\u20AC\\uD83D\\uDE00\n")
    query = "start=group&end=latest&config=group"
    assert window(f"{address(broker, topic, query)} --global").rows == ["2"]


def test_csv_messages_mix_with_a_file_and_have_a_time_of_their_own(broker):
    topic = broker.topic()
    values = ["a;1", '"b\n;";2\r\n', None, "a;4"]
    broker.produce(topic, [{"value": v, "timestamp": 1 + 700 * i} for i, v in enumerate(values)])
    csv_input = f"{address(broker, topic, 'end=latest')} --format csv --delimiter ';' --columns k,v"
    run = window(f"{csv_input} --time kafka_timestamp --tumble 1s --key k --agg 'sum(v)'")
    assert run.rows == ["a 0 1000 1", "b\n; 0 1000 2", "a 2000 3000 4"]
    assert window(f"{csv_input} - --global --agg 'sum(v)'", "c;8\n").rows == ["15"]


@pytest.mark.parametrize(
    ("options", "good", "bad"),
    [
        ("", '{"t":\n1}', ['{"t":\n"soon"}', '{"t":1', '{"t":1}\n{"t":2}']),
        ("--format csv --columns t,k", "1,a", ['1,"a', "1,a\n2,b", "soon,a"]),
    ],
)
def test_a_bad_message_is_rejected_as_it_came_and_harms_no_other(broker, options, good, bad):
    topic = broker.topic()
    broker.produce(topic, [message for one in bad for message in (good, one)] + [good])
    job = f"{address(broker, topic, 'end=latest')} {options} {SECONDS}"
    assert f"oriel: {topic}[0]:1: " in window(job, status=1).err
    assert window(f"{job} --rejects bad.csv").rows == ["0 1000 4"]
    with Path("bad.csv").open(newline="") as file:
        rejects = [(row[0], row[1], row[-1]) for row in csv.reader(file)][1:]
    assert rejects == [(f"{topic}[0]", str(2 * i + 1), one) for i, one in enumerate(bad)]


def test_a_missing_topic_or_broker_or_a_wrong_password_is_a_failure(broker):
    assert "has no topic 'absent'" in window(f"{address(broker, 'absent')} --global", status=1).err
    nobody = f"kafka://{NOWHERE}/t?default.api.timeout.ms=200"
    assert "no broker has answered in 200 ms" in window(f"{nobody} --global", status=1).err
    login = f"security.protocol=SASL_PLAINTEXT&sasl.mechanism=PLAIN&sasl.username={USER}"
    job = f"kafka://{broker.addresses['LOGIN']}/t?{login}&sasl.password=not-it --global"
    said = window(job, status=1).err
    assert "cannot log in" in said
    assert "not-it" not in said


def test_no_checkpoint_holds_the_password(broker):
    topic = broker.topic()
    broker.produce(topic, [event(0)])
    Path("login").write_text("security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\n")
    query = f"end=latest&config=login&sasl.username={USER}&sasl.password={PASSWORD}"
    job = f"kafka://{broker.addresses['LOGIN']}/{topic}?{query} --global {KEPT} --output out.csv"
    assert PASSWORD not in window(job).err
    assert results() == ["1"]
    kept = b"".join(path.read_bytes() for path in Path("state").iterdir())
    assert topic.encode() in kept
    assert PASSWORD.encode() not in kept


# ---- Watermarks ----


def test_a_backlog_is_read_in_the_order_of_files_however_it_is_fetched(broker):
    """Each partition is larger than its share of memory, and one is far ahead in time."""
    topic = broker.topic(3)
    shuffle = random.Random(1)
    for partition, start_ms in enumerate((0, 100, 20000)):
        times = [start_ms + 10 * i + shuffle.randrange(300) for i in range(3000)]
        events = [event(time_ms, partition, pad="x" * 2000) for time_ms in times]
        Path(f"{partition}.jsonl").write_text("".join(one["value"] + "\n" for one in events))
        broker.produce(topic, events)
    job = "--time t --tumble 1s --delay 50ms --allowed-lateness 100ms --firing"
    expected = window(f"0.jsonl 1.jsonl 2.jsonl {job}").out
    assert ",late" in expected
    assert window(f"{address(broker, topic, 'end=latest')} {job} --idle 1ms").out == expected


def test_a_response_that_unpacks_to_more_than_is_held_is_fetched_again(broker):
    topic = broker.topic()
    count = 500_000
    producer = broker.producer(
        compression_type="zstd", linger_ms=500, queue_buffering_max_messages=count
    )
    for _ in range(count):
        producer.produce(topic, b"1", timestamp=1)
    assert producer.flush(DEADLINE_S) == 0
    query = "end=latest&fetch.max.bytes=20000000&max.partition.fetch.bytes=20000000"
    job = f"{address(broker, topic, query)} --format csv --columns v --global"
    assert window(job).rows == [str(count)]


def test_an_empty_partition_holds_windows_back_until_idle_frees_them(broker):
    topic = broker.topic(2)
    broker.produce(topic, [event(100), event(1100), event(2100)])
    job = f"window {address(broker, topic, f'group.id={topic}')} {SECONDS}"
    with running(f"{job} {KEPT}") as held:
        await_commit(held, broker, topic, [3, 0])
        assert results() == []
        broker.produce(topic, [event(200, 1), event(1200, 1)])
        await_results(held, ["0 1000 2"])
        stop(held)
    assert results() == ["0 1000 2"]

    topic = broker.topic(2)
    broker.produce(topic, [event(100), event(1100), event(2100)])
    Path("out.csv").unlink()
    with running(f"window {address(broker, topic)} {SECONDS} --idle 50ms") as freed:
        await_results(freed, ["0 1000 1", "1000 2000 1"])


# ---- New partitions ----


def test_a_new_partition_is_read_from_its_start_in_a_run_and_after_one(broker):
    topic = broker.topic()
    query = f"start=latest&group.id={topic}&partition.discovery.interval.ms=20"
    job = f"window {address(broker, topic, query)} --count 1 --agg 'sum(t)' {KEPT}"
    with running(job) as first:
        await_that(first, lambda: list(Path("state").glob("checkpoint*")))
        broker.grow(topic, 2)
        broker.produce(topic, [event(1, 1)])
        await_results(first, ["1"])
        stop(first)
    broker.grow(topic, 3)
    broker.produce(topic, [event(2, 2)])
    with running(job) as second:
        await_results(second, ["1", "2"])
        await_commit(second, broker, topic, [0, 1, 1])


def test_a_pattern_takes_in_a_new_topic(broker):
    broker.produce(broker.topic(name="grows-1"), ["1000"])
    Path("job.sql").write_text(f"""
        CREATE TABLE t (t BIGINT, topic STRING METADATA, ts AS TO_TIMESTAMP_LTZ(t, 3),
          WATERMARK FOR ts AS ts)
        WITH ('connector' = 'kafka', 'topic-pattern' = 'grows-\\d', 'format' = 'csv',
          'properties.bootstrap.servers' = '{broker.address}',
          'scan.startup.mode' = 'earliest-offset',
          'scan.topic-partition-discovery.interval' = '20 ms');
        SELECT topic, window_start
        FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' SECOND));""")
    with running("sql job.sql") as job:
        await_results(job, ["grows-1 1000"])
        broker.produce(broker.topic(name="grows-not"), ["2000"])
        broker.produce(broker.topic(name="grows-2"), ["3000"])
        await_results(job, ["grows-1 1000", "grows-2 3000"])
        stop(job)


# ---- Offsets that are gone ----


def read_three_and_stop(broker):
    topic = broker.topic()
    broker.produce(topic, [event(i) for i in range(3)])
    job = f"{address(broker, topic)} --count 1 --agg 'sum(t)' {KEPT}"
    with running(f"window {job}") as first:
        await_results(first, ["0", "1", "2"])
        stop(first)
    return topic, job


def test_a_resume_needs_the_unread_offsets_and_no_others(broker):
    topic, job = read_three_and_stop(broker)
    delete_before(broker, topic, 3)
    broker.produce(topic, [event(3)])
    with running(f"window {job}") as second:
        await_results(second, ["0", "1", "2", "3"])
        stop(second)
    broker.produce(topic, [event(i) for i in range(4, 8)])
    delete_before(broker, topic, 6)
    assert f"{topic}[0]: offsets 4 to 5 are gone" in window(f"{job} --output out.csv", status=1).err


def test_a_resume_notices_a_topic_that_was_made_anew(broker):
    topic, job = read_three_and_stop(broker)
    make_anew(broker, topic)
    said = window(f"{job} --output out.csv", status=1).err
    assert f"{topic}[0]: offset 3 is next, but the partition ends before 0" in said
    broker.produce(topic, [event(i) for i in range(10, 15)])
    said = window(f"{job} --output out.csv", status=1).err
    assert f"{topic}[0]: offset 2 no longer has the message that was read there" in said
    assert results() == ["0", "1", "2"]


def test_offsets_that_go_in_mid_run_end_the_job(broker):
    topic = broker.topic()
    broker.produce(topic, [event(0)])
    with running(f"window {address(broker, topic, 'fetch.max.wait.ms=1')} --count 1") as job:
        await_results(job, ["1"])
        job.send_signal(signal.SIGSTOP)
        # The first may still answer a request that was under way.
        for _ in range(3):
            broker.produce(topic, [event(0)])
        delete_before(broker, topic, 3)
        job.send_signal(signal.SIGCONT)
        assert job.wait(DEADLINE_S) == 1
    assert f"{topic}[0]: offsets {len(results())} to 2 are gone" in text_of("err.txt")


def test_a_topic_that_is_deleted_in_mid_run_ends_the_job(broker):
    topic = broker.topic()
    broker.produce(topic, [event(0)])
    with running(f"window {address(broker, topic)} --count 1") as job:
        await_results(job, ["1"])
        broker.admin.delete_topics([topic])[topic].result()
        assert job.wait(DEADLINE_S) == 1
    assert f"{topic}[0]: cannot read from offset 1 on" in text_of("err.txt")


def test_an_offset_to_start_at_that_is_gone_is_never_passed_over_in_silence(broker):
    topic = broker.topic()
    broker.produce(topic, [event(i) for i in range(3)])
    commit(broker, topic, topic, {0: 1})
    delete_before(broker, topic, 2)
    query = f"start=group&end=latest&group.id={topic}"
    said = window(f"{address(broker, topic, query)} --global", status=1).err
    assert "offsets 1 to 1 are gone" in said
    run = window(f"{address(broker, topic, query + '&auto.offset.reset=earliest')} --global")
    assert run.rows == ["1"]
    assert "the group's offset 1 is gone, so by auto.offset.reset reading starts at 2" in run.err


# ---- Crashes and outages ----


def test_latest_is_where_the_first_run_began_though_it_read_nothing(broker):
    topic = broker.topic()
    broker.produce(topic, [event(1)])
    job = f"window {address(broker, topic, f'start=latest&group.id={topic}')} {KEPT}"
    job += " --count 1 --agg 'sum(t)'"
    with running(job) as first:
        await_commit(first, broker, topic, [1])
    broker.produce(topic, [event(2)])
    with running(job) as second:
        await_results(second, ["2"])


def test_a_job_may_gain_an_end_but_not_lose_one_that_a_partition_has_reached(broker):
    topic = broker.topic(2)
    broker.produce(topic, [event(0, 0), event(1, 1)])
    job = f"--count 1 --agg 'sum(t)' {KEPT}"
    with running(f"window {address(broker, topic)} {job}") as first:
        await_that(first, lambda: len(results()) == 2)
    broker.produce(topic, [event(2, 1)])
    window(f"{address(broker, topic, 'end=latest')} {job} --output out.csv")
    assert sorted(results()) == ["0", "1", "2"]

    # The pipe keeps the job from finishing.
    os.mkfifo("pipe")
    job = "pipe --format jsonl --count 1 --agg 'sum(t)' --checkpoint other"
    Path("out.csv").unlink()
    with (
        Path("pipe").open("r+b", buffering=0) as pipe,
        running(f"window {address(broker, topic, 'end=latest')} {job}") as bounded,
    ):
        pipe.write(b'{"t": 3}\n')
        await_that(bounded, lambda: len(results()) == 4)
        bounded.terminate()
        assert bounded.wait() == -signal.SIGTERM
        pipe.write(b'{"t": 4}\n')
        said = window(f"{address(broker, topic)} {job} --output out.csv", status=1).err
    assert f"'{topic}[0]' had been read to its end, and now has no end" in said


def test_the_group_gets_past_tombstones_and_the_markers_of_transactions(broker):
    topic = broker.topic()
    producer = broker.producer(transactional_id=topic)
    producer.init_transactions()
    with running(f"window {address(broker, topic, f'group.id={topic}')} --global {KEPT}") as job:
        producer.begin_transaction()
        producer.produce(topic, "{}")
        producer.produce(topic, None)
        producer.commit_transaction()
        await_commit(job, broker, topic, [3])


def test_kills_lose_and_repeat_nothing_and_a_bounded_job_keeps_its_end(broker, short):
    topic = broker.topic(2)
    rows = [[{"t": 3 * (500 * i + j), "v": j} for j in range(500)] for i in range(120)]
    # Chunks and checkpoints fall in the middle of messages that have many rows.
    broker.produce(
        topic, [{"value": json.dumps(r), "partition": i % 2} for i, r in enumerate(rows)]
    )
    script = f"""
        CREATE TABLE t (t BIGINT, v INT, ts AS TO_TIMESTAMP_LTZ(t, 3), WATERMARK FOR ts AS ts)
        WITH ('connector' = 'kafka', 'topic' = '{topic}', 'format' = 'json',
          'properties.bootstrap.servers' = '{broker.address}',
          'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset');
        SELECT window_start, v, COUNT(*) FROM TABLE(HOP(TABLE t, DESCRIPTOR(ts),
          INTERVAL '1' SECOND, INTERVAL '4' SECOND)) GROUP BY window_start, window_end, v;"""
    expected = sql(script).out
    kept = "--checkpoint state --checkpoint-every 1ms"
    kills = 4 if short else 10
    for kill in range(kills):
        size = len(expected) * (kill + 1) // (kills + 2)
        with running(f"sql job.sql {kept} --threads {1 + kill % 2}") as job:
            wait_until(
                lambda s=size, j=job: size_of("out.csv") >= s or j.poll() is not None, "rows"
            )
        assert job.returncode in (0, -signal.SIGKILL), text_of("err.txt")
        broker.produce(topic, ["beyond the end"])
    sql(script, f"{kept} --output out.csv")
    assert text_of("out.csv") == expected


def size_of(path):
    return Path(path).stat().st_size if Path(path).exists() else 0


@pytest.mark.long
def test_a_broker_that_restarts_is_waited_for_and_that_time_is_not_quiet(broker):
    topic = broker.topic()
    broker.produce(topic, [event(100), event(1100)])
    # Four seconds of quiet would close the second window, and the broker is away for longer.
    with running(f"window {address(broker, topic)} {SECONDS} --advance-after 3s") as job:
        await_results(job, ["0 1000 1"])
        broker.restart()
        broker.produce(topic, [event(1200), event(2100)])
        await_results(job, ["0 1000 1", "1000 2000 2"])
        stop(job)
    assert text_of("err.txt").count("waiting for a broker to answer") == 1


@pytest.mark.long
def test_a_job_stops_with_a_checkpoint_while_its_broker_is_away(broker):
    topic = broker.topic()
    broker.produce(topic, [event(0)])
    job = f"window {address(broker, topic, f'group.id={topic}')} --count 1 --checkpoint state"
    with running(f"{job} --checkpoint-every 1h") as first:
        await_results(first, ["1"])
        broker.kill()
        await_that(first, lambda: "waiting for a broker" in text_of("err.txt"))
        stop(first)
    assert "the group's offsets stay behind those of the checkpoint" in text_of("err.txt")


def test_the_examples_of_the_manual(broker):
    topic = broker.topic()
    page = (Path(__file__).parents[2] / "docs/kafka.md").read_text()
    page = page.replace("localhost:9092", broker.address).replace("/clicks", f"/{topic}")
    page = page.replace("'clicks'", f"'{topic}'")
    clicks = [json.dumps({"ts": ms, "page": "home"}) for ms in (1000, 2000, 66_000)]
    broker.produce(topic, [{"value": click} for click in clicks])

    command = re.search(r"```sh\noriel (.*?) --output minutes.csv\n", page, re.S)[1]
    with running(command.replace("\\\n", "")) as job:
        await_results(job, ["home 0 60000 2"])
        stop(job)
    create = re.search(r"```sql\n(.*?)```", page, re.S)[1]
    assert sql(f"{create} SELECT page FROM clicks LIMIT 3").cells == [["home"]] * 3
