"""Logins and TLS by the Java client's properties, and where secrets must not go."""

import subprocess
from pathlib import Path

import pytest
from broker import NOWHERE, PASSWORD, STORE_PASSWORD, USER
from command import sql, window

MODULES = "org.apache.kafka.common.security"
PLAIN = f"{MODULES}.plain.PlainLoginModule"
SCRAM = f"{MODULES}.scram.ScramLoginModule"
SHADED = "org.apache.flink.kafka.shaded."


def login(mechanism="PLAIN", module=PLAIN, password=PASSWORD, protocol="SASL_PLAINTEXT"):
    return {
        "security.protocol": protocol,
        "sasl.mechanism": mechanism,
        "sasl.jaas.config": f'{module} required username="{USER}" password="{password}";',
    }


def script(servers, topic, properties, more=""):
    options = "".join(f"  'properties.{name}' = '{value}',\n" for name, value in properties.items())
    return f"""CREATE TABLE results (k STRING) WITH (
  'connector' = 'kafka', 'topic' = '{topic}', 'properties.bootstrap.servers' = '{servers}',
{options}  'format' = 'raw'{more});
INSERT INTO results VALUES ('sent');"""


def assert_sends(broker, listener, *ways):
    topic = broker.topic()
    for properties in ways:
        assert "warning" not in sql(script(broker.addresses[listener], topic, properties)).err
    assert broker.values(topic) == ["sent"] * len(ways)


def refusal(servers, properties, status=1):
    run = sql(script(servers, "none", properties), status=status)
    assert_no_secret(run.out + run.err)
    return run.err


def assert_no_secret(text):
    for secret in (PASSWORD, STORE_PASSWORD):
        assert secret[:4] not in text
        assert secret[-4:] not in text


@pytest.fixture(scope="module")
def keys(only_broker):
    """The broker's folder, with the client's keys in more forms."""
    password = f"pass:{STORE_PASSWORD}"
    trust = f"keytool -importcert -noprompt -file ca.crt -storepass {STORE_PASSWORD}"
    for command in (
        f"openssl pkcs12 -export -in client.pem -out client.p12 -passout {password}",
        f"openssl pkcs8 -topk8 -in client.key -out locked.key -passout {password}",
        f"{trust} -keystore trust.p12",
        f"{trust} -keystore trust.jks -storetype JKS",
    ):
        subprocess.run(command.split(), cwd=only_broker.folder, check=True, capture_output=True)
    return only_broker.folder


def test_plain_and_scram_log_in(broker):
    own_names = {"security.protocol": "sasl_plaintext", "sasl.mechanisms": "PLAIN"}
    own_names |= {"sasl.username": USER, "sasl.password": PASSWORD}
    ways = [login(), login("SCRAM-SHA-256", SCRAM), login("SCRAM-SHA-512", SHADED + SCRAM)]
    assert_sends(broker, "LOGIN", *ways, own_names)


@pytest.mark.parametrize(("mechanism", "module"), [("PLAIN", PLAIN), ("SCRAM-SHA-256", SCRAM)])
def test_a_wrong_password_is_refused_and_not_shown(broker, mechanism, module):
    message = refusal(broker.addresses["LOGIN"], login(mechanism, module, PASSWORD + "!"))
    assert "cannot log in" in message
    assert "Authentication failed" in message


def test_trust_and_key_stores_of_every_form(broker, keys, monkeypatch):
    # librdkafka 2.0.2 loses a certificate's memory each time that it opens a PKCS #12 key store.
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")

    def flat(name):
        return " ".join((keys / name).read_text().split())

    ways = [
        {
            "ssl.truststore.location": keys / "trust.p12",
            "ssl.truststore.password": STORE_PASSWORD,
            "ssl.keystore.location": keys / "client.p12",
            "ssl.keystore.password": STORE_PASSWORD,
        },
        {
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": keys / "ca.crt",
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": keys / "client.pem",
        },
        {
            "ssl.truststore.certificates": flat("ca.crt"),
            "ssl.keystore.certificate.chain": flat("client.crt"),
            "ssl.keystore.key": flat("locked.key"),
            "ssl.key.password": STORE_PASSWORD,
        },
    ]
    assert_sends(broker, "MUTUAL", *({"security.protocol": "SSL", **way} for way in ways))


def test_a_broker_must_prove_who_it_is(broker, keys):
    address = broker.addresses["TLSLOGIN"]
    secure = login(protocol="SASL_SSL")
    assert "certificate verify failed" in refusal(address, secure)

    secure |= {"ssl.truststore.location": keys / "ca.crt", "broker.address.family": "v4"}
    other_name = address.replace("127.0.0.1", "localhost")
    assert "certificate verify failed" in refusal(other_name, secure)

    topic = broker.topic()
    sql(script(address, topic, secure))
    sql(script(other_name, topic, secure | {"ssl.endpoint.identification.algorithm": ""}))
    assert broker.values(topic) == ["sent", "sent"]


def test_a_store_that_cannot_be_used_says_why(keys):
    for name, password, message in [
        ("trust.jks", STORE_PASSWORD, "is a JKS store, which only Java reads. Convert it: keytool"),
        ("trust.p12", STORE_PASSWORD + "!", "does not open as PKCS #12 with 'ssl.truststore.passw"),
        ("absent", STORE_PASSWORD, "No such file"),
    ]:
        store = {"ssl.truststore.location": keys / name, "ssl.truststore.password": password}
        assert message in refusal(NOWHERE, {"security.protocol": "SSL", **store})


def test_no_secret_is_in_checkpoints_plans_or_the_clients_log(broker, keys):
    topic = broker.topic()
    address = broker.addresses["TLSLOGIN"]
    Path("client.properties").write_text(f"""# as for Kafka's own tools
security.protocol = SASL_SSL
sasl.mechanism:SCRAM-SHA-512\r
sasl.jaas.config={SCRAM} required \\
    username='{USER}' \\
    password="\\u{ord(PASSWORD[0]):04x}{PASSWORD[1:]}";

ssl.truststore.location={keys}/trust.p12
""")
    query = f"config=client.properties&ssl.truststore.password={STORE_PASSWORD}&debug=all"
    output = f"--output 'kafka://{address}/{topic}?{query}'"
    runs = [window(f"--global {output} --output-format csv --checkpoint kept/a", "k\n1\n")]
    assert "SCRAM" in runs[0].err

    once = ", 'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = 'p'"
    text = script(broker.addresses["LOGIN"], topic, login() | {"debug": "all"}, once)
    runs += [sql(text, "--checkpoint kept/b"), sql(text.replace("INSERT", "EXPLAIN INSERT"))]
    assert broker.values(topic) == ["1", "sent"]
    stored = [file.read_bytes().decode("latin-1") for file in Path("kept").glob("*/*")]
    assert any(topic in one for one in stored)
    assert_no_secret("".join(stored + [run.out + run.err for run in runs]))


def test_java_only_properties_pass_and_unknown_ones_get_a_warning(broker):
    topic = broker.topic()
    tuning = {"buffer.memory": 1 << 20, "send.buffer.bytes": -1, "max.request.size": 5000}
    tuning |= {"key.serializer": "org.example.Bytes", "compression.type": "zstd", "acks": "all"}
    run = sql(script(broker.address, topic, tuning | {"sasl.pasword": PASSWORD}))
    assert [line for line in run.err.splitlines() if "warning" in line] == [
        "oriel: warning: the Kafka property 'sasl.pasword' is unknown, and has no effect"
    ]
    assert broker.values(topic) == ["sent"]


JAAS = "'properties.sasl.jaas.config'"


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        (f"'properties.sasl.password' = '{PASSWORD}', 'topik' = 't'", "= '***', 'topik'"),
        (f"'topik' = 't', 'properties.sasl.pasword' = '{PASSWORD}'", "pasword' = '***'"),
        (f"'topik' = 't' -- , 'properties.sasl.password' = '{PASSWORD}'\n", "***"),
        (f"'properties.sasl.password' '{PASSWORD}'", "expected '=', found '***'"),
        (f"'properties.sasl.password' = {PASSWORD}", "found '***'"),
        (f"'properties.sasl.password' = \"{PASSWORD}\"", "found '***'"),
        (f"'properties.sasl.password' = 'x'{PASSWORD}'", "found '***'"),
        (f"'properties.sasl.password' = '{PASSWORD}", "***"),
        (f"'properties.sasl.password' = 'x'')\n{PASSWORD}' 'topik'", "expected a comma"),
        (f"'password' = '{PASSWORD}'", "unknown option 'password'"),
        (f"'sasl.config' = 'password=\"{PASSWORD}\"'", "unknown option 'sasl.config'"),
        (f"{JAAS} = '{PLAIN} required password='{PASSWORD}';'", "found '***'"),
        (f'{JAAS} = \'{PLAIN} required username="a" password="{PASSWORD};\'', "must have the form"),
        (f"{JAAS} = '{PLAIN} required password=\"{PASSWORD}\";'", "must have the form"),
        (f"{JAAS} = '{PASSWORD} required;'", "can name PlainLoginModule or ScramLoginModule"),
    ],
)
def test_a_mistake_near_a_secret_does_not_show_it(options, shown):
    run = sql(script(NOWHERE, "t", {}, f",\n{options}"), status=2)
    assert shown in run.err
    assert_no_secret(run.err)


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        (f"{USER}:{PASSWORD}@{NOWHERE}/t", "has no user or password before its host"),
        (f"{NOWHERE}?sasl.password={PASSWORD}", "has the form"),
        (f"{NOWHERE}/t&sasl.password={PASSWORD}", "up to 249 letters"),
        (f"{NOWHERE}/t?sasl.password=x&{PASSWORD}", "parameter 2 is not NAME=VALUE"),
        (f"{NOWHERE}/t?sasl.password=x&{PASSWORD}=y", "parameter 2 is unknown"),
        (f"{NOWHERE}/t?config=broken", "'broken' line 2: expected NAME=VALUE"),
    ],
)
def test_a_mistake_in_an_address_does_not_show_a_secret(address, shown):
    Path("broken").write_text(f"sasl.password=\n{PASSWORD}\n")
    run = window(f"--global --output 'kafka://{address}'", "k\n1\n", status=2)
    assert shown in run.err
    assert_no_secret(run.err)
