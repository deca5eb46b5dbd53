"""A JobManager and TaskManagers as processes on loopback, and Flink's REST interface to them."""

import json
import os
import re
import socket
import subprocess
import time
import urllib.error
import urllib.request
from pathlib import Path

JARS = f"{os.environ['FLINK_HOME']}/lib/*"
JOB_MANAGER = "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint"
TASK_MANAGER = "org.apache.flink.runtime.taskexecutor.TaskManagerRunner"
MANAGED_BYTES_OF_A_SLOT = 128 << 20

CONFIG = """
jobmanager.rpc.address: 127.0.0.1
jobmanager.rpc.port: {rpc_port}
jobmanager.bind-host: 127.0.0.1
rest.address: 127.0.0.1
rest.bind-address: 127.0.0.1
rest.port: {rest_port}
taskmanager.host: 127.0.0.1
taskmanager.bind-host: 127.0.0.1
io.tmp.dirs: {folder}/tmp
web.tmpdir: {folder}/tmp
web.refresh-interval: 100 ms
metrics.fetcher.update-interval: 200 ms
heartbeat.interval: 1 s
pekko.ask.timeout: 2 min
taskmanager.numberOfTaskSlots: 2
taskmanager.load-balance.mode: SLOTS
taskmanager.cpu.cores: 1
taskmanager.memory.framework.heap.size: 128m
taskmanager.memory.framework.off-heap.size: 128m
taskmanager.memory.task.heap.size: 1g
taskmanager.memory.task.off-heap.size: 0
taskmanager.memory.network.min: 128m
taskmanager.memory.network.max: 128m
taskmanager.memory.managed.size: 256m
taskmanager.memory.jvm-metaspace.size: 256m
taskmanager.memory.jvm-overhead.min: 192m
taskmanager.memory.jvm-overhead.max: 192m
execution.checkpointing.dir: file://{folder}/checkpoints
execution.checkpointing.savepoint-dir: file://{folder}/savepoints
state.changelog.storage: filesystem
state.changelog.dstl.dfs.base-path: file://{folder}/changelog
"""

LOGGING = """
rootLogger.level = INFO
rootLogger.appenderRef.console.ref = console
appender.console.type = CONSOLE
appender.console.name = console
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = %d %p %c{1} %m%n
"""


class RefusalError(Exception):
    """Flink answered a request with an error."""


def wait_for(what, look, patience_s=180):
    """The first value of `look` that is true."""
    deadline = time.monotonic() + patience_s
    while not (found := look()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return found


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [one.getsockname()[1] for one in sockets]
    for one in sockets:
        one.close()
    return ports


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        rpc_port, rest_port = free_ports(2)
        self.url = f"http://127.0.0.1:{rest_port}"
        (folder / "tmp").mkdir()
        config = CONFIG.format(folder=folder, rpc_port=rpc_port, rest_port=rest_port)
        (folder / "config.yaml").write_text(config)
        (folder / "log4j2.properties").write_text(LOGGING)
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self.processes = {}
        self.jar = None

    def launch(self, name, main, *arguments):
        # Checked JNI stops the JVM, or warns, at a call that breaks the interface's rules.
        options = ["-Xmx1200m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xcheck:jni"]
        options += [f"-Dlog4j.configurationFile={self.folder}/log4j2.properties"]
        options += ["--add-opens=java.base/java.util=ALL-UNNAMED"]
        with (self.folder / f"{name}.log").open("w") as log:
            self.processes[name] = subprocess.Popen(
                ["java", *options, "-cp", JARS, main, "--configDir", self.folder, *arguments],
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )

    def add_task_manager(self):
        name = f"worker-{len(self.processes)}"
        self.launch(name, TASK_MANAGER, "-D", f"taskmanager.resource-id={name}")

    def start(self):
        self.launch("manager", JOB_MANAGER)
        self.add_task_manager()
        self.add_task_manager()

    def kill(self, name):
        self.processes[name].kill()
        self.processes[name].wait()

    def stop(self):
        for name in self.processes:
            self.kill(name)

    def workers(self):
        try:
            return {worker["id"] for worker in self.ask("/taskmanagers")["taskmanagers"]}
        except (urllib.error.URLError, RefusalError):
            return set()

    def wait_for_workers(self):
        alive = {name for name, process in self.processes.items() if process.poll() is None}
        assert len(alive) == 3, f"a process has died; see the logs in {self.folder}"
        wait_for("the TaskManagers", lambda: self.workers() == alive - {"manager"})

    def ask(self, path, body=None, kind="application/json", method=None):
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        request = urllib.request.Request(
            self.url + path, data, {"Content-Type": kind}, method=method
        )
        try:
            with self.opener.open(request, timeout=240) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            raise RefusalError(error.read().decode()) from None

    def upload(self, jar):
        part = b'--edge-of-the-jar\r\nContent-Disposition: form-data; name="f"; filename="j.jar"'
        body = part + b"\r\n\r\n" + jar.read_bytes() + b"\r\n--edge-of-the-jar--\r\n"
        kind = "multipart/form-data; boundary=edge-of-the-jar"
        self.jar = Path(self.ask("/jars/upload", body, kind)["filename"]).name

    def submit(self, main, *, parallelism=2, config=None, savepoint=None, **options):
        request = {
            "entryClass": main,
            "programArgsList": [str(x) for k, v in options.items() for x in (f"--{k}", v)],
            "flinkConfiguration": {
                "parallelism.default": str(parallelism),
                "restart-strategy.type": "none",
                **(config or {}),
            },
            **({"savepointPath": savepoint} if savepoint else {}),
        }
        job_id = self.ask(f"/jars/{self.jar}/run", request)["jobid"]
        return Job(self, job_id, Path(options["output"]))


class Job:
    def __init__(self, cluster, job_id, output):
        self.cluster = cluster
        self.path = f"/jobs/{job_id}"
        self.output = output

    def ask(self, path="", *more, **named):
        return self.cluster.ask(self.path + path, *more, **named)

    def end_state(self):
        state = self.ask("/status")["status"]
        return state if state in ("FINISHED", "FAILED", "CANCELED") else None

    def failures(self):
        entries = self.ask("/exceptions")["exceptionHistory"]["entries"]
        return re.sub(r"\t.*\n", "", "".join(entry["stacktrace"] for entry in entries))

    def wait_for(self, what, look):
        def look_while_running():
            assert not self.end_state(), self.failures()
            return look()

        return wait_for(what, look_while_running)

    def committed(self):
        files = sorted(self.output.glob("*/part-*"))
        return [line for file in files for line in file.read_text().splitlines()]

    def finish(self):
        assert wait_for("the job's end", self.end_state) == "FINISHED", self.failures()
        return self.committed()

    def fail(self):
        assert wait_for("the job's end", self.end_state) == "FAILED"
        return self.failures()

    def checkpoint_count(self):
        return self.ask("/checkpoints")["counts"]["completed"]

    def wait_for_checkpoints(self, count):
        wanted = self.wait_for("its start", lambda: self.is_running() and [self.checkpoint_count()])
        self.wait_for("checkpoints", lambda: self.checkpoint_count() >= wanted[0] + count)

    def is_running(self):
        return {vertex["status"] for vertex in self.ask()["vertices"]} == {"RUNNING"}

    def stop_with_savepoint(self, *, drain=False, form="CANONICAL"):
        asked = self.ask("/stop", {"drain": drain, "formatType": form})["request-id"]
        done = wait_for("the savepoint", lambda: self.ask(f"/savepoints/{asked}").get("operation"))
        assert "location" in done, done
        self.finish()
        return done["location"]

    def window_vertices(self):
        vertices = self.ask()["vertices"]
        return [f"/vertices/{v['id']}" for v in vertices if "OrielWindows" in v["name"]]

    def workers(self):
        subtasks = self.ask(self.window_vertices()[0])["subtasks"]
        return [subtask["taskmanager-id"] for subtask in subtasks]

    def metric(self, name):
        """Summed over the subtasks of the first of oriel's operators."""
        found = self.ask(f"{self.window_vertices()[0]}/subtasks/metrics?get=OrielWindows.{name}")
        return int(found[0]["sum"]) if found else 0
