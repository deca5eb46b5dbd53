"""Runs source_cases.py on Flink, and writes source_results.json, in which null is a failed job.

With names as arguments it runs only those cases.
KAFKA_HOME is as for the tests. FLINK_HOME/lib has Flink 2.2.0 and, from Maven Central,
org.apache.flink:flink-sql-connector-kafka:5.0.0-2.2.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from broker import Broker
from source_cases import CASES, RESULTS, fill, sorted_rows

RECORDER = Path(__file__).parent.parent / "conformance/sql/tools/record.sh"


def outcome(folder, name):
    if (folder / f"{name}.err").exists():
        return None
    return sorted_rows((folder / f"{name}.csv").read_bytes().decode())


def record(broker, folder, names):
    fill(broker)
    scripts = [folder / f"{name}.sql" for name in names]
    for path, name in zip(scripts, names, strict=True):
        path.write_text(CASES[name].replace("SERVERS", broker.address))
    subprocess.run([RECORDER, folder, *scripts], check=False)
    results = json.loads(RESULTS.read_text()) | {name: outcome(folder, name) for name in names}
    lines = [f'"{name}": {json.dumps(results[name])}' for name in CASES]
    RESULTS.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        broker = Broker(Path(scratch))
        try:
            broker.start()
            record(broker, Path(scratch), sys.argv[1:] or list(CASES))
        finally:
            broker.kill()


if __name__ == "__main__":
    main()
