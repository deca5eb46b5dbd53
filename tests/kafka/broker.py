"""One real Kafka broker on loopback, from the jars in KAFKA_HOME, and the tests' own clients."""

import ctypes
import itertools
import logging
import os
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, closing
from pathlib import Path

from confluent_kafka import (
    OFFSET_BEGINNING,
    Consumer,
    KafkaError,
    KafkaException,
    Producer,
    TopicPartition,
)
from confluent_kafka.admin import AdminClient, NewPartitions, NewTopic
from relay import Relay

DEADLINE_S = 180
USER = "ada"
PASSWORD = "hunter2-Zq7"
STORE_PASSWORD = "sesame-Xk4"
LISTENERS = {
    "CONTROLLER": "PLAINTEXT",
    "OPEN": "PLAINTEXT",
    "RELAYED": "PLAINTEXT",
    "LOGIN": "SASL_PLAINTEXT",
    "TLSLOGIN": "SASL_SSL",
    "MUTUAL": "SSL",
}

# A port that the tests hold, and on which nothing listens.
DEAF = socket.socket()
DEAF.bind(("127.0.0.1", 0))
NOWHERE = f"127.0.0.1:{DEAF.getsockname()[1]}"


def wait_until(condition, what):
    """Gives the first true value of `condition()`."""
    deadline = time.monotonic() + DEADLINE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return value


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.socket()) for _ in range(count)]
        for one in held:
            one.bind(("127.0.0.1", 0))
        return [one.getsockname()[1] for one in held]


def die_with_parent():
    """Not even a SIGKILL of the tests leaves this child behind."""
    pr_set_pdeathsig = 1
    ctypes.CDLL(None).prctl(pr_set_pdeathsig, signal.SIGKILL)


def make_certificates(folder):
    """ca.crt, and NAME.crt, NAME.key and both in NAME.pem for broker and client."""

    def request(name, *more):
        command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
        command += f" -subj /CN=test-{name} -keyout {name}.key -out {name}.crt"
        subprocess.run([*command.split(), *more], cwd=folder, check=True, capture_output=True)

    request("ca")
    for name in ("broker", "client"):
        request(
            name,
            *("-CA", "ca.crt", "-CAkey", "ca.key"),
            *("-addext", "basicConstraints=CA:FALSE", "-addext", "subjectAltName=IP:127.0.0.1"),
        )
        parts = [(folder / f"{name}.{kind}").read_text() for kind in ("key", "crt")]
        (folder / f"{name}.pem").write_text("".join(parts))


class Broker:
    """`address` needs no login. `addresses` has those of all LISTENERS.

    A client that starts at `relay.address` stays behind the relay.
    """

    def __init__(self, folder):
        self.folder = folder
        self.relay = Relay()
        ports = free_ports(len(LISTENERS))
        self.addresses = {n: f"127.0.0.1:{p}" for n, p in zip(LISTENERS, ports, strict=True)}
        self.address = self.addresses["OPEN"]
        self.relay.serve(ports[list(LISTENERS).index("RELAYED")])
        self.process = None
        self.numbers = itertools.count()
        make_certificates(folder)
        (folder / "server.properties").write_text(self.settings())
        users = [f"--add-scram=SCRAM-SHA-{n}=[name={USER},password={PASSWORD}]" for n in (256, 512)]
        arguments = ["format", "--config=server.properties", "--cluster-id=" + "oriel" * 4 + "AA"]
        status = self.java("kafka.tools.StorageTool", *arguments, *users).wait()
        assert status == 0, self.log()

    def settings(self):
        module = "org.apache.kafka.common.security"
        logins = {
            "plain": f'{module}.plain.PlainLoginModule required user_{USER}="{PASSWORD}";',
            "scram-sha-256": f"{module}.scram.ScramLoginModule required;",
            "scram-sha-512": f"{module}.scram.ScramLoginModule required;",
        }
        advertised = self.addresses | {"RELAYED": self.relay.address}
        settings = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "log.dirs": self.folder / "data",
            "listeners": ",".join(f"{name}://{at}" for name, at in self.addresses.items()),
            "advertised.listeners": ",".join(f"{name}://{at}" for name, at in advertised.items()),
            "listener.security.protocol.map": ",".join(f"{n}:{p}" for n, p in LISTENERS.items()),
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.voters": f"1@{self.addresses['CONTROLLER']}",
            "inter.broker.listener.name": "OPEN",
            "auto.create.topics.enable": "false",
            # Tests give messages old timestamps.
            "log.retention.ms": -1,
            "offsets.topic.replication.factor": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            # For a quick start, and a quick return after a kill.
            "offsets.topic.num.partitions": 1,
            "transaction.state.log.num.partitions": 1,
            "transaction.abort.timed.out.transaction.cleanup.interval.ms": 100,
            "group.initial.rebalance.delay.ms": 0,
            "broker.heartbeat.interval.ms": 200,
            "broker.session.timeout.ms": 3000,
            "log.cleaner.dedupe.buffer.size": 2 << 20,
            "log.index.size.max.bytes": 1 << 16,
            "num.network.threads": 1,
            "num.io.threads": 2,
            "sasl.enabled.mechanisms": ",".join(logins).upper(),
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": self.folder / "broker.pem",
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": self.folder / "ca.crt",
            "listener.name.mutual.ssl.client.auth": "required",
        }
        for listener, (mechanism, login) in itertools.product(
            ("login", "tlslogin"), logins.items()
        ):
            settings[f"listener.name.{listener}.{mechanism}.sasl.jaas.config"] = login
        return "".join(f"{name}={value}\n" for name, value in settings.items())

    def java(self, *arguments):
        options = ["-Xmx384m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"]
        options += ["-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"]
        jars = Path(os.environ["KAFKA_HOME"]) / "libs" / "*"
        with (self.folder / "broker.log").open("ab") as log:
            return subprocess.Popen(
                ["java", *options, "-cp", jars, *arguments],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                preexec_fn=die_with_parent,
            )

    def log(self):
        return (self.folder / "broker.log").read_text()[-4000:]

    def start(self):
        """Returns when it serves. It does nothing to a broker that runs."""
        if self.process is None:
            self.process = self.java("kafka.Kafka", "server.properties")
            self.admin = AdminClient(self.client_settings())
            wait_until(self.serves, "the broker to start")

    def serves(self):
        assert self.process.poll() is None, self.log()
        try:
            cluster = self.admin.list_topics(timeout=0.5)
        except KafkaException:
            return False
        partitions = [p for topic in cluster.topics.values() for p in topic.partitions.values()]
        return cluster.brokers and all(p.leader == 1 for p in partitions)

    def kill(self):
        if self.process is not None:
            self.process.kill()
            self.process.wait()
            self.process = self.admin = None

    def restart(self):
        self.kill()
        self.start()

    def client_settings(self, **more):
        """In a keyword, _ stands for a dot."""
        return {
            "bootstrap.servers": self.address,
            "reconnect.backoff.max.ms": 200,
            "logger": logging.getLogger("kafka"),
            **{name.replace("_", "."): value for name, value in more.items()},
        }

    def producer(self, **settings):
        return Producer(self.client_settings(**{"enable_idempotence": True, **settings}))

    def consumer(self, **settings):
        usual = {"group_id": "tests", "enable_auto_commit": False, "fetch_wait_max_ms": 10}
        return Consumer(self.client_settings(**{**usual, **settings}))

    def topic(self, partitions=1, name=None, **settings):
        """Makes a topic, by default with a fresh name, and gives the name."""
        name = name or f"topic-{next(self.numbers)}"
        config = {key.replace("_", "."): str(value) for key, value in settings.items()}
        self.admin.create_topics([NewTopic(name, partitions, config=config)])[name].result()
        self.await_partitions(name, partitions)
        return name

    def grow(self, topic, partitions):
        self.admin.create_partitions([NewPartitions(topic, partitions)])[topic].result()
        self.await_partitions(topic, partitions)

    def partition_count(self, topic):
        return len(self.admin.list_topics(topic, DEADLINE_S).topics[topic].partitions)

    def await_partitions(self, topic, count):
        wait_until(lambda: self.partition_count(topic) == count, f"the partitions of {topic}")

    def produce(self, topic, messages, **common):
        """A message is its value, or the keywords of Producer.produce."""
        failures = []
        producer = self.producer(queue_buffering_max_messages=0)
        producer.list_topics(topic, DEADLINE_S)  # or it would look the topic up a second later
        common["on_delivery"] = lambda failure, _: failures.append(failure)
        for message in messages:
            own = message if isinstance(message, dict) else {"value": message}
            producer.produce(topic, **{**common, **own})
        assert producer.flush(DEADLINE_S) == 0
        assert not any(failures)

    def read(self, topic, isolation="read_committed"):
        """All that a consumer can see now, by partition and offset."""
        unfinished = set(range(self.partition_count(topic)))
        messages = []
        deadline = time.monotonic() + DEADLINE_S
        with closing(self.consumer(isolation_level=isolation, enable_partition_eof=True)) as reader:
            reader.assign([TopicPartition(topic, p, OFFSET_BEGINNING) for p in unfinished])
            while unfinished:
                assert time.monotonic() < deadline, f"gave up reading {topic}"
                for message in reader.consume(10000, 0.01):
                    if message.error() is None:
                        messages.append(message)
                    elif message.error().code() == KafkaError._PARTITION_EOF:
                        unfinished.discard(message.partition())
        return sorted(messages, key=lambda message: (message.partition(), message.offset()))

    def values(self, topic, isolation="read_committed"):
        return [message.value().decode() for message in self.read(topic, isolation)]
