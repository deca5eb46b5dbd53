"""Which of a broker's errors a reader waits out, and which end the job."""

import json
import subprocess
from contextlib import closing

import pytest
from broker import DEADLINE_S, die_with_parent
from command import BINARY, window
from confluent_kafka import KafkaError, Producer
from mock_cluster import FETCH, OFFSET_FETCH, MockCluster

FROM_GROUP = "start=group&group.id=g&auto.offset.reset=earliest"


@pytest.fixture
def cluster():
    with closing(MockCluster()) as one:
        producer = Producer({"bootstrap.servers": one.address})
        for time_ms in (100, 200):
            producer.produce("t", json.dumps({"t": time_ms}))
        assert producer.flush(DEADLINE_S) == 0
        del producer
        yield one


def count(cluster, query="", **more):
    return window(f"kafka://{cluster.address}/t?end=latest&{query} --global", **more)


@pytest.mark.parametrize(
    "code",
    [
        KafkaError.UNKNOWN,
        KafkaError.REQUEST_TIMED_OUT,
        KafkaError.NETWORK_EXCEPTION,
        KafkaError.UNKNOWN_LEADER_EPOCH,
    ],
)
def test_a_fetch_that_fails_for_a_while_is_waited_for(cluster, code):
    cluster.refuse(FETCH, [code] * 3)
    run = count(cluster, "fetch.error.backoff.ms=10")
    assert run.rows == ["2"]
    assert run.err.count("warning") == 1


def test_a_partition_at_its_end_is_quiet_again_after_a_failed_fetch(cluster):
    fetches_to_the_end = [KafkaError.NO_ERROR] * 2
    cluster.refuse(FETCH, fetches_to_the_end + [KafkaError.UNKNOWN] * 2)
    options = "--time t --tumble 1s --delay 0s --advance-after 1s --output-format jsonl"
    command = [BINARY, "window", f"kafka://{cluster.address}/t", *options.split()]
    with subprocess.Popen(
        ["timeout", str(DEADLINE_S), *command],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=die_with_parent,
    ) as job:
        result = job.stdout.readline()
        job.terminate()
        assert job.stderr.read().count("waiting for a broker to answer") == 1
    assert json.loads(result)["count(*)"] == 2


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (KafkaError.TOPIC_AUTHORIZATION_FAILED, "Topic authorization failed"),
        (KafkaError.INVALID_MSG, "Invalid message"),
    ],
)
def test_a_fetch_that_cannot_succeed_ends_the_job(cluster, code, cause):
    cluster.refuse(FETCH, [code])
    said = count(cluster, status=1).err
    assert "t[0]: cannot read from offset 0 on" in said
    assert cause in said


@pytest.mark.parametrize("code", [KafkaError.NOT_COORDINATOR, KafkaError.COORDINATOR_NOT_AVAILABLE])
def test_a_coordinator_that_moves_is_asked_again(cluster, code):
    cluster.refuse(OFFSET_FETCH, [code] * 2)
    assert count(cluster, FROM_GROUP).rows == ["2"]


def test_a_group_that_may_not_be_read_ends_the_job(cluster):
    cluster.refuse(OFFSET_FETCH, [KafkaError.GROUP_AUTHORIZATION_FAILED])
    said = count(cluster, FROM_GROUP, status=1).err
    assert "cannot look up the offsets of the group: Broker: Group authorization failed" in said
