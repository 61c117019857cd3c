# SPDX-License-Identifier: MIT
"""A real node-exporter and Prometheus scrape running processes.

$BENCHCTR_TEST_TOOLS is the folder in which Debian's packages prometheus and
prometheus-node-exporter are unpacked. Both listen on loopback only.
"""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
import unittest
import urllib.parse
import urllib.request
from pathlib import Path

from outside import ENVIRONMENT, skip
from known_values import HOST as VALUES_HOST, adding, around, truth

TOOLS = Path(os.environ.get("BENCHCTR_TEST_TOOLS", "/nonexistent"), "usr/bin")
EXPORTER, PROMETHEUS = TOOLS / "prometheus-node-exporter", TOOLS / "prometheus"
FIRST_RELEASE = Path(__file__).parents[1] / "compat/releases/0.1.0/merged.prom"
HOST = "tests/dump/fleet_host"
CONTAINER = "unshare --user --map-root-user --pid --kill-child".split()
NAMES = ["plain", 'say "hi"', "C:\\new\\", "größe 🙂", 'x"} 1 # {a="', "<script>", " a "]
THREADS = 2
TIMEOUT_S = 90
NO_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Fleet(unittest.TestCase):
    def setUp(self) -> None:
        self.stack = contextlib.ExitStack()
        self.addCleanup(self.stack.close)
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.log = self.stack.enter_context(open(self.folder / "log", "a"))
        self.files = self.folder / "textfile"
        self.files.mkdir()
        self.servers: list[subprocess.Popen[str]] = []
        exporter = self.serve(
            EXPORTER,
            "--collector.disable-defaults",
            "--collector.textfile",
            f"--collector.textfile.directory={self.files}",
        )
        job = {"job_name": "node", "static_configs": [{"targets": [exporter]}]}
        config = {"global": {"scrape_interval": "1s"}, "scrape_configs": [job]}
        (self.folder / "config.yml").write_text(json.dumps(config))
        self.address = self.serve(
            PROMETHEUS,
            f"--config.file={self.folder}/config.yml",
            f"--storage.tsdb.path={self.folder}/data",
        )

    def start(self, *argv: str | Path, **variables: str) -> subprocess.Popen[str]:
        process = subprocess.Popen(
            argv,
            stdin=subprocess.PIPE,
            stdout=self.log,
            stderr=self.log,
            env=ENVIRONMENT | variables,
            text=True,
        )
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def serve(self, *argv: str | Path) -> str:
        """The port stays bound, though not listened on, so nobody else gets it."""
        holder = self.stack.enter_context(socket.socket())
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{holder.getsockname()[1]}"
        self.servers.append(self.start(*argv, f"--web.listen-address={address}"))
        return address

    def query(self, expression: str, by: str) -> dict[str, float]:
        arguments = urllib.parse.urlencode({"query": expression})
        url = f"http://{self.address}/api/v1/query?{arguments}"
        with NO_PROXY.open(url, timeout=TIMEOUT_S) as reply:
            rows = json.load(reply)["data"]["result"]
        return {row["metric"].get(by, ""): float(row["value"][1]) for row in rows}

    def expect(self, expression: str, wanted: dict[str, int], by: str = "") -> None:
        deadline, seen = time.monotonic() + TIMEOUT_S, None
        while time.monotonic() < deadline:
            if any(server.poll() is not None for server in self.servers):
                break
            # Prometheus refuses connections and queries until it is ready.
            with contextlib.suppress(OSError):
                seen = self.query(expression, by)
            if seen == wanted:
                print(expression, "=", wanted)
                return
            time.sleep(0.1)
        log = (self.folder / "log").read_text()
        self.fail(f"{expression} is {seen}, not {wanted}\n{log[-4000:]}")

    def expect_totals(self, rounds: int) -> None:
        each = {name: THREADS * rounds * (i + 1) for i, name in enumerate(NAMES)}
        cells = each | {"(other)": THREADS * rounds}
        total = sum(each.values()) + sum(cells.values())
        self.expect("sum(benchctr_total)", {"": total})
        self.expect('sum by (name) (benchctr_total{group="app"})', each, "name")
        self.expect('sum by (label) (benchctr_total{name="opcodes"})', cells, "label")
        self.expect("node_textfile_scrape_error", {"": 0})

    def test_sums_are_exact(self) -> None:
        settings = {
            "BENCHCTR_OUTPUT": f"{self.files}/benchctr-%p.prom",
            "BENCHCTR_INTERVAL": "100ms",
            "BENCHCTR_THREADS": "1",
        }
        first, second = (self.start(HOST, *NAMES, **settings) for _ in range(2))
        print(1_000_003, file=first.stdin, flush=True)
        print(70_001, file=second.stdin, flush=True)
        self.expect_totals(1_070_004)
        print(5, file=second.stdin, flush=True)
        self.expect_totals(1_070_009)
        self.expect(
            'benchctr_total{group="app",name="plain"}',
            {str(first.pid): THREADS * 1_000_003, str(second.pid): THREADS * 70_006},
            "pid",
        )
        self.assertEqual((first.poll(), second.poll()), (None, None))

        first.kill()
        first.wait()
        # The next writes the dead one's last dump. The one after sweeps it away.
        for total in 1_070_010, 70_008:
            hour_ago = time.time() - 3600
            os.utime(self.files / f"benchctr-{first.pid}.prom", (0, hour_ago))
            print(1, file=self.start(HOST, *NAMES, **settings).stdin, flush=True)
            self.expect_totals(total)

    def expect_quantiles(self, buckets: str, values: list[int]) -> None:
        for name, q in ("p50", 0.5), ("p90", 0.9), ("p99", 0.99):
            answer = self.query(f"histogram_quantile({q}, sum by (le) ({buckets}))", "")
            print(name, answer, "for", truth(values)[name])
            self.assertAlmostEqual(answer[""] / truth(values)[name], 1, delta=0.02)

    def test_quantiles_over_processes_and_over_time(self) -> None:
        """Two processes in one file and one in another, with values far apart."""
        hosts = [
            self.start(
                VALUES_HOST,
                BENCHCTR_OUTPUT=f"{self.files}/{stem}.prom",
                BENCHCTR_INTERVAL="200ms",
            )
            for stem in "aab"
        ]
        buckets = 'benchctr_distribution_bucket{name="pause"}'
        count = 'benchctr_distribution_count{name="pause"}'
        calls = 'benchctr_total{name="opcodes",label="call"}'
        self.expect(f"count({count} == 0)", {"": 3})
        values: list[int] = []
        rounds: list[list[list[int]]] = [
            [around(93e3, 4000), around(9e6, 400), []],
            [around(5e3, 9000), [], around(4e8, 1000)],
        ]
        for parts in rounds:
            for host, part in zip(hosts, parts):
                print(adding(part) + "opcode 1 5", file=host.stdin, flush=True)
                values += part
            self.expect(f"sum({count})", {"": len(values)})
            self.expect_quantiles(buckets, values)
            self.expect_quantiles(f"rate({buckets}[5m])", values)
        total = 'sum(benchctr_distribution_sum{name="pause"})'
        self.expect(total, {"": sum(values)})
        self.expect(f"sum({calls} - min_over_time({calls}[5m]))", {"": 30})
        self.expect("node_textfile_scrape_error", {"": 0})

    def share(self, name: str, *prefix: str) -> None:
        """Two processes in one file, and a third in another."""
        hosts = [
            self.start(
                *prefix,
                HOST,
                *NAMES,
                BENCHCTR_OUTPUT=f"{self.files}/{stem}{name}",
                BENCHCTR_INTERVAL="20ms",
                BENCHCTR_THREADS="1",
            )
            for stem in "aab"
        ]
        for host, rounds in zip(hosts, (1, 20, 300)):
            print(rounds, file=host.stdin, flush=True)
        self.expect_totals(321)
        hosts[0].communicate("4000\n")
        self.expect_totals(4321)
        fresh = "and on (process) (time() - benchctr_written_timestamp_seconds < 300)"
        self.expect(f'count(benchctr_total{{name="plain"}} {fresh})', {"": 3})

    def test_one_name_beside_a_file_of_the_first_release(self) -> None:
        self.share(".prom")
        shutil.copy(FIRST_RELEASE, self.files / "old.prom")
        self.expect('count(benchctr_total{name="never",process=""})', {"": 1})
        self.expect('count(benchctr_total{name="plain"})', {"": 3})
        self.expect("node_textfile_scrape_error", {"": 0})

    def test_one_pid_in_three_containers(self) -> None:
        if subprocess.run([*CONTAINER, "true"]).returncode:
            self.skipTest("no pid namespaces here")
        self.share("-%p.prom", *CONTAINER)
        self.expect('count by (pid) (benchctr_total{name="plain"})', {"1": 3}, "pid")


if __name__ == "__main__":
    if not (EXPORTER.exists() and PROMETHEUS.exists()):
        skip("BENCHCTR_TEST_TOOLS has no Prometheus and node-exporter")
    unittest.main()
