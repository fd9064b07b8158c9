"""What a report says, from times whose ratios are known."""

import unittest

from samples import Document, document, limits, run, study

from pith_report import words
from pith_report.sections import compose
from pith_report.study import RefusalError


def headlines(*documents: Document, baseline: str = "") -> dict[str, str]:
    return {
        section.key: section.headline for section in compose(study(*documents, baseline=baseline)).findings
    }


class Findings(unittest.TestCase):
    def test_only_equal_parameters_and_timed_runs_give_a_speedup(self) -> None:
        runs = document(
            *(run("a", "openmp", 8), run("a", "cuda", 1)),
            *(run("b", "openmp", 1), run("b", "cuda", 2)),
            *(run("c", "openmp", 99), run("c", "cuda", 1, n=1001)),
            *(run("d", "openmp", 99), run("d", "cuda", 1e-9, verdict="FAIL")),
        )
        said = headlines(runs)
        self.assertIn("over openmp with 16 threads is 2.00× on cuda.", said["speedup"])
        self.assertIn(
            "1 of 2 comparisons is a loss; the worst is 0.50×, for b on cuda", said["wins-and-losses"]
        )
        self.assertIn("7 of 8 runs of Pith passed their checks; 1 failed", said["verdicts"])
        self.assertIn("Times run from 1 s", said["time"])
        self.assertIn("over cuda is 0.50× on openmp.", headlines(runs, baseline="cuda")["speedup"])
        with self.assertRaisesRegex(RefusalError, "'cude' does not name one of: 'openmp'; 'cuda'"):
            headlines(runs, baseline="cude")

    def test_every_speed_from_an_unchecked_run_says_so(self) -> None:
        runs = [run("a", b, n, n, verdict="UNCHECKED") for b in ("openmp", "cuda") for n in (1, 2)]
        runs.append(run("a", "openmp", 4, 2, verdict="UNCHECKED", compute_units=1))
        peer = run("a", "cuda", 3, 2, implementation="cub")
        report = compose(study(document(*runs, limits=[limits("cuda", 10)]), document(peer)))
        self.assertEqual(len(report.findings), 10)
        for section in report.findings:
            self.assertIn("unchecked", section.headline)
            for chart in (*section.charts, *section.details):
                self.assertIn("unchecked", chart.legend[-1][0], chart.name)
        for tile in report.tiles[1:]:
            self.assertIn("unchecked", tile.label)

    def test_a_peer_meets_its_own_file_first_and_never_another_machine(self) -> None:
        fast = document(run("a", "cuda", 1), run("b", "cuda", 1))
        peers = document(
            run("a", "cuda", 2),
            run("a", "cuda", 6, implementation="cub"),
            run("b", "cuda", 12, implementation="cub"),
        )
        elsewhere = document(run("a", "cuda", 1, implementation="kokkos"), cpu="EPYC")
        (comparison,) = study(fast, peers, elsewhere).peers
        self.assertEqual([ratio.value for ratio in comparison.ratios], [12, 3])
        self.assertAlmostEqual(comparison.mean, 6)

    def test_bandwidth_counts_memory_bound_runs_beyond_the_cache(self) -> None:
        runs = document(
            run("fast", "cuda", 1),
            run("slow", "cuda", 2),
            run("cached", "cuda", 0.1, fits_in_cache=True),
            run("arithmetic", "cuda", 0.1, bound="compute"),
            run("unmeasured", "openmp", 0.1),
        )
        self.assertIn(
            "1 of 2 memory-bound runs reached 80%",
            headlines(runs, document(limits=[limits("cuda", 9000)]))["bandwidth"],
        )
        self.assertNotIn("roofline", headlines(runs))

    def test_sweeps(self) -> None:
        sizes = [run("a", b, t, n) for n in (1, 10, 100) for b, t in (("openmp", n), ("cuda", 5))]
        said = headlines(document(*sizes, run("a", "openmp", 800, 100, compute_units=2)))
        self.assertEqual(said["sizes"], "For a, cuda is the fastest from n=10.")
        self.assertEqual(said["threads"], "The speed-up from 2 to 16 threads is 8.00× for a.")

    def test_a_sweep_does_not_displace_the_suite_from_the_overview(self) -> None:
        suite = document(run("a", "cuda", 1, 50), run("b", "cuda", 2))
        sweep = document(run("a", "cuda", 0.1, 10), run("a", "cuda", 9, 100))
        self.assertEqual(
            headlines(sweep, suite)["time"], "Times run from 1 s for a on cuda to 2 s for b on cuda."
        )

    def test_words(self) -> None:
        self.assertEqual(
            [words.times(x) for x in (0.999, 1, 9.999, 1234)], ["0.99×", "1.00×", "10.0×", "1,234×"]
        )
        self.assertEqual(
            [words.seconds(x) for x in (999.7e-6, 61.83e-6, 2000)], ["1 ms", "61.8 µs", "2,000 s"]
        )
        self.assertEqual(
            [words.exact(x) for x in (1e6, 2e7, 2.0**20, 1000001.0, 0.4)],
            ["10⁶", "2×10⁷", "2²⁰", "1000001", "0.4"],
        )
