"""Scripts over fixed topics. source_results.json has what Flink makes of each of them."""

import csv
import io
from contextlib import closing
from pathlib import Path

from confluent_kafka import TopicPartition

RESULTS = Path(__file__).with_name("source_results.json")

JSON = [
    '{"s":"plain","n":1}',
    '{\n  "s": "pretty \\" quote",\r\n  "n": 2\n}\n',
    '{"s":"raw\nline feed","n":3}',
    '[{"s":"first","n":4},\n{"s":"second","n":5}]',
    "[]",
    None,
    "",
    '{"s":"one","n":6}\n{"s":"unread","n":7}',
    '{"n":8}',
    '{"s":"bad number","n":"x"}',
    '{"s":"unclosed',
    '[{"s":"before the flaw","n":9},7]',
    " ",
    "\n",
    "null",
    '{"s":"escaped\\\nline feed","n":10}',
    '{"s":"last","n":11}',
]
CSV = [
    "plain,1",
    "ended,2\r\n",
    '"quoted,\n""comma""",3',
    "one,4\nunread,5",
    "return,6\runread,7",
    None,
    "blank field,8,",
    "",
    "\n",
    "short",
    "long,9,x",
    "bad number,x",
    '"unclosed,10',
    '"junk"x,11',
    "# comment\n\nafter,12",
    "#only,13",
    "back\\,slash,14",
    "last,15",
]
KEYED = [
    ('{"id":"a","s":"of the key"}', '{"s":"x","n":1}'),
    (None, '{"s":"no key","n":2}'),
    ('{"id":"b"}', '[{"s":"y","n":3},{"s":"z","n":4}]'),
    ('{"id":"tombstone"}', None),
    ("", '{"s":"empty key","n":5}'),
    ("c", '{"s":"bare key","n":6}'),
    ('{"id":"d"}', '{"s":"last","n":7,"r":{"a":8,"b":"nested"}}'),
]
HEADERS = [("trace", "1"), ("b", None), ("trace", "2"), ("a", ""), ("zone", "é")]


def commit(broker, group, topic, offsets):
    with closing(broker.consumer(group_id=group)) as consumer:
        places = [TopicPartition(topic, *place) for place in offsets.items()]
        consumer.commit(offsets=places, asynchronous=False)


def fill(broker):
    for name, messages in (("case-json", JSON), ("case-csv", CSV)):
        broker.produce(broker.topic(name=name), messages)
    broker.produce(broker.topic(name="case-keyed"), [{"key": k, "value": v} for k, v in KEYED])
    for name in ("case-times-a", "case-times-b"):
        timed = [
            {"value": f"{name[-1]},{10 * p + i}", "partition": p, "timestamp": 1000 * i + 567 + p}
            for p in (0, 1)
            for i in range(4)
        ]
        timed[0]["headers"] = HEADERS
        broker.produce(broker.topic(3, name=name), timed)
    commit(broker, "case-all", "case-times-a", {0: 1, 1: 3, 2: 0})
    commit(broker, "case-some", "case-times-a", {0: 2})
    producer = broker.producer(transactional_id="case")
    broker.topic(name="case-transactions")
    producer.init_transactions()
    for value, end in (("kept,1", "commit"), ("aborted,2", "abort"), ("kept,3", "commit")):
        producer.begin_transaction()
        producer.produce("case-transactions", value)
        producer.flush()
        getattr(producer, f"{end}_transaction")()


def case(topic, options, columns="s STRING, n INT", query="SELECT * FROM t", before=""):
    """`options` are parted by spaces. By default it reads all that the topic has."""
    usual = {"topic": topic and f"case-{topic}", "format": "json" if topic == "json" else "csv"}
    usual |= {"scan.startup.mode": "earliest-offset", "scan.bounded.mode": "latest-offset"}
    usual |= dict(option.split("=") for option in options.split())
    given = "".join(f",\n  '{key}' = '{value}'" for key, value in usual.items() if value)
    return f"""{before}CREATE TABLE t ({columns}) WITH (
  'connector' = 'kafka', 'properties.bootstrap.servers' = 'SERVERS'{given});
{query};"""


def offsets(which, pairs):
    listed = ";".join(f"partition:{p},offset:{o}" for p, o in pairs.items())
    return f" scan.{which}.mode=specific-offsets scan.{which}.specific-offsets={listed} "


def time(which, time_ms):
    return f" scan.{which}.mode=timestamp scan.{which}.timestamp-millis={time_ms} "


def between(first, end):
    return offsets("startup", {0: first}) + offsets("bounded", {0: end})


PLACED = "s STRING, n INT, o BIGINT METADATA FROM 'offset'"
GROUP = "scan.startup.mode= properties.group.id="
JSON_KEY = "format= value.format=json key.format=json "
APART = "value.fields-include=EXCEPT_KEY "
METADATA = """s STRING, n INT, topic STRING METADATA, `partition` INT METADATA,
  `offset` INT METADATA, `timestamp` TIMESTAMP_LTZ(3) METADATA, `timestamp-type` STRING METADATA"""
ZONE = "SET 'table.local-time-zone' = 'Asia/Kolkata';\n"

CASES = {
    "json": case("json", between(0, 9), PLACED),
    "json-lenient": case("json", "json.ignore-parse-errors=true", PLACED),
    **{f"json-{i}": case("json", between(i, i + 1)) for i in range(9, 16)},
    "json-unused": case("json", between(9, 10), query="SELECT s FROM t"),
    "json-missing": case("json", between(8, 9) + "json.fail-on-missing-field=true"),
    "csv": case("csv", between(0, 7), PLACED),
    "csv-lenient": case("csv", "csv.ignore-parse-errors=true", PLACED),
    "csv-comments": case("csv", between(14, 15) + "csv.allow-comments=true"),
    "csv-only-comment": case("csv", between(15, 16) + "csv.allow-comments=true"),
    "csv-escape": case("csv", between(16, 18) + "csv.escape-character=\\"),
    **{f"csv-{i}": case("csv", between(i, i + 1)) for i in range(7, 14)},
    "csv-strict": case("csv", between(11, 12) + "csv.ignore-parse-errors=false"),
    "csv-unused": case("csv", between(9, 10), query="SELECT s FROM t"),
    "raw": case(
        "csv",
        "format=raw",
        "s STRING",
        "SELECT s, CHAR_LENGTH(s) FROM t WHERE s IS NULL OR s < 'b'",
    ),
    "key-raw": case(
        "keyed",
        APART + "format=json key.format=raw key.fields=k",
        "s STRING, k STRING, r ROW<a INT, b STRING>",
        "SELECT k, CHAR_LENGTH(k), s, r.b FROM t",
    ),
    "key-prefix": case(
        "keyed",
        JSON_KEY
        + APART
        + "key.fields=k_s;k_id key.fields-prefix=k_ key.json.ignore-parse-errors=true",
        "k_id STRING, s STRING, k_s STRING, n INT",
    ),
    "key-in-value": case("keyed", JSON_KEY + between(0, 5) + "key.fields=s"),
    "key-bad": case("keyed", JSON_KEY + "key.fields=s"),
    "key-csv": case(
        "keyed",
        APART + between(5, 6) + "format=raw key.format=csv key.fields=k",
        "k STRING, v STRING",
    ),
    "metadata": case("times-a", "", METADATA, before=ZONE),
    "wall-time": case(
        "times-a", "", "s STRING, n INT, `timestamp` TIMESTAMP(1) METADATA", before=ZONE
    ),
    "headers": case(
        "times-a",
        "",
        "s STRING, n INT, headers MAP<STRING, STRING> METADATA",
        "SELECT n, CAST(headers AS STRING), headers['trace'] FROM t WHERE n < 2",
    ),
    "windows": case(
        "",
        "topic=case-times-a;case-times-b",
        "s STRING, n INT, ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', WATERMARK FOR ts AS ts",
        """SELECT window_start, s, SUM(n) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts),
  INTERVAL '2' SECOND)) GROUP BY window_start, window_end, s""",
    ),
    "pattern": case("", "topic-pattern=case-times-[b-z]|case"),
    "from-latest": case("times-a", "scan.startup.mode=latest-offset"),
    "from-time": case("times-a", time("startup", 2568)),
    "from-later-time": case("times-a", time("startup", 3568)),
    "from-offsets": case("times-a", offsets("startup", {0: 3, 1: 1, 2: 0, 7: 1})),
    "from-some-offsets": case("times-a", GROUP + "case-some" + offsets("startup", {2: 0})),
    "from-some-offsets-alone": case("times-a", offsets("startup", {0: 3})),
    "from-group": case("times-a", GROUP + "case-all"),
    "from-group-or-none": case("times-a", GROUP + "case-some"),
    **{
        f"from-group-or-{reset}": case(
            "times-a", f"{GROUP}case-some properties.auto.offset.reset={reset}"
        )
        for reset in ("earliest", "latest")
    },
    "to-time": case("times-a", time("bounded", 2568)),
    "to-later-time": case("times-a", time("bounded", 3568)),
    "to-offsets": case("times-a", offsets("bounded", {0: 3, 1: 1, 2: 0})),
    "to-some-offsets": case(
        "times-a", "properties.group.id=case-some" + offsets("bounded", {2: 0})
    ),
    "to-group": case("times-a", "properties.group.id=case-all scan.bounded.mode=group-offsets"),
    "to-no-group": case("times-a", "properties.group.id=case-some scan.bounded.mode=group-offsets"),
    "uncommitted": case("transactions", "", PLACED),
    "committed": case("transactions", "properties.isolation.level=read_committed", PLACED),
}


def sorted_rows(text):
    """Of CSV with a header."""
    return sorted(list(csv.reader(io.StringIO(text, newline="")))[1:])
